// The compact view: what is behind one point of the map, or in one recording.
import { button, el, onChangeOnly, setChildren } from "../live/dom.js";
import { outline, themeOf } from "../live/palette.js";
import { askSignal, styleSheet } from "./host.js";
import { KINDS } from "./kinds.js";
import { Listener } from "./listener.js";
import { Model } from "./model.js";
import { Panel } from "./panel.js";
import { written } from "./pictures.js";
import { addressOf, OPENING } from "./view.js";

/** @import { Painter, Theme } from "../shared/types.js" */
/** @import { Kind } from "./panel.js" */

const POINTS = 700;
const SHOWN = /** @type {const} */ (["waveform", "spectrum", "envelope"]);

/** There is room for the shaft's mark and the cursor's fault, or else for three faults. @param {Kind} kind @returns {Kind} */
const briefly = (kind) => ({
  ...kind,
  picture(model, theme) {
    const picture = kind.picture(model, theme);
    const marks = picture?.marks?.filter(({ label }, i) => !label || i < (model.cursor.hz ? 2 : 4));
    return picture && { ...picture, marks };
  },
});

export class CompactSignal {
  constructor() {
    const model = new Model(askSignal, ["about", "verdict", ...SHOWN], POINTS, () => this.update());
    this.model = model;
    this.why = "";
    this.panels = SHOWN.map((name) => new Panel(name, briefly(KINDS[name]), model));
    const [title, words] = [el("b"), el("div", { class: "words" })];
    this.listener = new Listener(
      model,
      () => {},
      (error) => setChildren(words, error),
    );
    this.listener.buttons.band.hidden = true;
    /** @type {HTMLAnchorElement} */
    this.link = el(
      "a",
      { title: "Zoom, move the band, set cursors and compare." },
      "Open on Signal",
    );
    this.showWords = onChangeOnly(
      (
        /** @type {ReturnType<CompactSignal["wording"]>} */ { name, colour, facts, found, warning },
      ) => {
        setChildren(title, name).title = name;
        const dot = colour && el("i", { style: `background:${colour}` });
        setChildren(
          words,
          facts && el("p", { class: "muted" }, dot, facts),
          found && el("p", {}, found),
          warning && el("p", { class: "notice" }, warning),
        );
      },
    );
    const close = button("×", "Close", () => this.hide(), {
      "aria-label": "Close the signal",
      class: "square",
    });
    /** @type {HTMLElement} */
    this.node = el(
      "aside",
      {
        class: "signal compact",
        "aria-label": "Signal",
        hidden: true,
        onkeydown: (/** @type {KeyboardEvent} */ event) => {
          if (event.key === "Escape") this.hide();
        },
      },
      styleSheet(),
      el("header", {}, title, close),
      words,
      this.panels.map(({ node }) => node),
      el("footer", {}, this.listener.node, this.link),
    );
  }

  /** A window by its row on the map, or a whole recording. `why` says why it is shown. @param {{ window?: number, recording?: string, channel?: string | null, why?: string }} subject */
  show({ window, recording, channel, why }) {
    this.why = why ?? "";
    this.node.hidden = false;
    this.model.open(
      { ...OPENING, recording: recording ?? null, channel: channel ?? null },
      window ?? null,
    );
  }

  hide() {
    this.node.hidden = true;
    this.listener.toggle(null);
  }

  /** The row on the map that is on show, or null. */
  get window() {
    return this.node.hidden ? null : this.model.window;
  }

  /** The window may now lie in another cluster. */
  followClusters() {
    if (this.window !== null) this.model.askAgain("about");
  }

  /** Rings its window on the map. @param {Float32Array} points @param {Painter} painter @param {import("../live/viewport.js").Viewport} view @param {Theme} theme */
  markOn(points, painter, view, theme) {
    if (this.window === null) return;
    const place = view.pixels(points.subarray(2 * this.window, 2 * this.window + 2));
    painter.markers(outline("circle", 9), 9, place, { stroke: theme.paper, width: 5 });
    painter.markers(outline("circle", 9), 9, place, { stroke: theme.ink, width: 2.2 });
  }

  wording() {
    const { about, verdict } = this.model.answers;
    const time = about?.window?.time.map((each) => written(each)).join("–");
    return {
      name: about?.name ?? "Signal",
      colour: about?.window?.colour,
      facts: [
        about?.window?.cluster,
        about?.label,
        time && `${time} s`,
        this.model.channel?.name,
        this.why,
      ]
        .filter(Boolean)
        .join(" · "),
      found: verdict?.name ? `In the signal: ${verdict.name.toLowerCase()}` : undefined,
      warning:
        this.model.errors.about ??
        verdict?.checks.map(({ name }) => `Check the measurement: ${name}.`).join(" "),
    };
  }

  /** Also when the theme changes. */
  update() {
    if (this.node.hidden) return;
    const { model } = this;
    const { about } = model.answers;
    const theme = themeOf(this.node);
    for (const panel of this.panels) panel.update(theme);
    this.showWords(this.wording());
    this.listener.follow();
    const part = about?.window && String(model.span("time")) !== String(model.limits("time"));
    this.link.hidden = !about;
    this.link.href = addressOf({
      recording: about?.id ?? null,
      channel: model.view.channel,
      time: part ? model.span("time") : null,
    });
    this.node.dataset.state = model.settled ? "settled" : "moving";
  }

  destroy() {
    this.model.close();
    this.listener.close();
    for (const panel of this.panels) panel.destroy();
  }
}
