// Shades each slider in view over the range in which the clusters stay the same.
import { released } from "./undisturbed.js";

/** @typedef {import("./slider.js").Slider} Slider */

export class Plateaus {
  /**
   * @param {import("./types.js").Session} session
   * @param {() => Slider[]} sliders
   */
  constructor(session, sliders) {
    this.session = session;
    this.sliders = sliders;
    /** @type {Set<Slider> | null} Those asked about since the result settled. */
    this.asked = null;
  }

  /** The slider in the hand keeps its shade, which shows where it leaves the clusters it had. */
  stale() {
    this.asked = null;
    const { moving } = this.session;
    for (const slider of this.sliders()) {
      slider.fadeShade(!(moving.size === 1 && moving.has(slider.parameter.name)));
    }
  }

  settle() {
    this.asked = new Set();
    this.fill();
  }

  async fill() {
    const { asked } = this;
    for (const slider of this.sliders()) {
      await released(this.session);
      if (!asked || asked !== this.asked) return;
      if (asked.has(slider) || slider.node.closest("[hidden], details:not([open])")) continue;
      asked.add(slider);
      const answer = await this.session.askSettled("plateau", { name: slider.axis });
      if (answer) slider.shade(answer.plateau ?? null);
    }
  }
}
