// The fields in the headings of the two spectra: the window, the band and the speed.
import { button, el, iconButton } from "../live/dom.js";
import { choice, typed } from "./fields.js";

/** @import { Field } from "./fields.js" */
/** @import { Model } from "./model.js" */
/** @import { View } from "./types.js" */

const SAME_SPEED = 0.0005;

/** @param {Model} model @param {(words: string) => void} refuse @returns {Field} */
export function spectrumSettings(model, refuse) {
  const taper = choice(
    "FFT window",
    () => [
      ["hann", "Hann"],
      ["flat-top", "Flat top"],
      ["rectangular", "Rectangular"],
    ],
    () => model.view.taper,
    (value) => model.set({ taper: /** @type {View["taper"]} */ (value) }),
  );
  const ends = ["from", "to"].map((word, end) =>
    typed(
      `Band ${word}, in Hz`,
      () => (model.answers.about?.fs ? Math.round(model.span("band")[end]) : Number.NaN),
      (hz) => {
        const [[low, high], [, most]] = [model.span("band"), model.limits("band")];
        if (hz < 0 || hz > most || (!end && hz === most) || (end && !hz))
          return refuse(
            `The band must lie between 0 and ${most.toLocaleString("en")} Hz, half the sampling rate.`,
          );
        // An end that passes the other takes it along, since the other may be typed next.
        model.setSpan("band", end ? [hz > low ? low : 0, hz] : [hz, hz < high ? high : most]);
      },
    ),
  );
  const back = iconButton("reset", "Back to the band that the diagnosis used", () =>
    model.set({ band: null, whiten: null }),
  );
  return {
    node: el(
      "div",
      { class: "settings" },
      el("span", { class: "typed" }, "Band", ends[0].node, "–", ends[1].node, "Hz"),
      back,
      taper.node,
    ),
    show() {
      for (const field of [taper, ...ends]) field.show();
      back.disabled = !model.view.band && !model.view.whiten;
    },
  };
}

/** @param {Model} model @param {(rpm: number) => void} correct @returns {Field} */
export function envelopeSettings(model, correct) {
  const speed = typed(
    "Shaft speed, in rpm",
    () => 60 * (model.held ?? model.shaft) || Number.NaN,
    correct,
  );
  const keep = button("Keep", "", () => correct(Number((60 * model.shaft).toPrecision(5))), {
    "aria-label": "Keep the measured speed",
  });
  const help =
    "Level the spectrum first. It silences the tones of gears and motors, and leaves the impacts.";
  const whiten = button("Whiten", help, () => model.set({ whiten: model.whitened ? "off" : "on" }));
  return {
    node: el(
      "div",
      { class: "settings" },
      el("span", { class: "typed" }, "Speed", speed.node, "rpm"),
      keep,
      whiten,
    ),
    show() {
      const { about, verdict } = model.answers;
      const stated = about?.rpm
        ? `in place of ${about.rpm.toLocaleString("en")} rpm`
        : "as its own";
      const same = Math.abs((verdict?.rpm ?? 0) / (about?.rpm ?? 0) - 1) < SAME_SPEED;
      keep.hidden = !verdict?.rpm || !!about?.corrected || same || model.held !== null;
      keep.title = `This speed was measured from the signal. Save it with the recording, ${stated}.`;
      speed.show();
      whiten.ariaPressed = String(model.whitened);
    },
  };
}
