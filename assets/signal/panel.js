// One chart on the page: its heading, its canvas, and what it says while there is nothing to draw.
import { el, onChangeOnly, repainting, setChildren } from "../live/dom.js";
import { CanvasPainter } from "../live/painters.js";
import { themeOf } from "../live/palette.js";
import { drawChart, drawPatches, Frame } from "../shared/chart.js";

/** @import { Painter, Patch, Theme } from "../shared/types.js" */
/** @import { Model } from "./model.js" */
/** @import { Feed, Picture } from "./types.js" */
/**
 * @typedef {object} Kind
 * @property {string} title
 * @property {Feed} feed
 * @property {(model: Model, theme: Theme) => Picture | null} picture
 * @property {(model: Model) => unknown} inputs What the picture depends on, beside its feed's answer.
 * @property {(model: Model) => Patch[]} [over] What moves with the hand, and so is drawn apart.
 * @property {boolean} [optional] It is hidden while it has no picture.
 */

export class Panel {
  /** @param {string} name @param {Kind} kind @param {Model} model */
  constructor(name, kind, model) {
    this.name = name;
    this.kind = kind;
    this.model = model;
    /** @type {Picture | null} */
    this.picture = null;
    /** @type {Frame | null} */
    this.frame = null;
    /** What the hand and the sound draw over the chart. @type {((painter: Painter, frame: Frame, theme: Theme) => void)[]} */
    this.overlays = [];
    /** @type {unknown[]} */
    this.shown = [];
    /** @type {Patch[]} */
    this.over = [];
    this.painted = 0;
    this.size = "";
    this.stale = true;
    /** @type {HTMLCanvasElement} */
    this.canvas = el("canvas", { role: "img", "aria-label": kind.title });
    /** @type {HTMLCanvasElement} */
    this.glass = el("canvas", { class: "glass", "aria-hidden": true });
    const note = el("span", { class: "note" });
    this.showNote = onChangeOnly(
      (/** @type {Pick<Picture, "note" | "keys">} */ { note: words, keys = [] }) => {
        const named = keys.map(([text, colour]) =>
          el(
            "span",
            { class: "named" },
            el("i", { style: `background:${colour === "ink" ? "var(--muted)" : colour}` }),
            text,
          ),
        );
        setChildren(note, named, words).title = [...keys.map(([text]) => text), words].join(" · ");
      },
    );
    /** @type {HTMLElement} */
    this.status = el("p", { class: "empty", role: "status" });
    /** @type {HTMLElement} */
    this.tools = el("div", { class: "tools" });
    /** @type {HTMLElement} */
    this.area = el("div", { class: "chart" }, this.canvas, this.glass, this.status);
    /** @type {HTMLElement} */
    this.node = el(
      "section",
      { class: `panel ${name}`, "aria-label": kind.title, hidden: !!kind.optional },
      el("header", {}, el("h2", {}, kind.title), note, this.tools),
      this.area,
    );
    this.repaints = repainting(this.area, () => this.paint());
  }

  /** Builds the picture again only if what it shows has changed. @param {Theme} theme */
  update(theme) {
    const { model, kind } = this;
    const { about } = model.answers;
    const answer = model.answers[kind.feed];
    const inputs = [answer, theme.ink, JSON.stringify(kind.inputs(model))];
    if (inputs.some((each, i) => each !== this.shown[i])) {
      this.fresh ||= !!answer && answer !== this.shown[0];
      this.shown = inputs;
      this.picture = kind.picture(model, theme);
      this.stale = true;
      this.showNote({ note: this.picture?.note ?? "", keys: this.picture?.keys });
      this.repaints.ask();
    }
    const over = kind.over?.(model) ?? [];
    if (JSON.stringify(over) !== JSON.stringify(this.over)) this.repaints.ask();
    this.over = over;
    const noRate =
      about && !about.fs && "This needs the sampling rate. Give it on the Recordings page.";
    const waiting = model.errors.about
      ? ""
      : about?.long && !model.answers.verdict
        ? "Searching the whole recording…"
        : "Working…";
    const status = this.picture ? "" : model.errors[kind.feed] || noRate || waiting;
    if (status !== this.status.textContent) this.status.textContent = status;
    this.node.toggleAttribute("hidden", !!kind.optional && !this.picture);
    this.node.classList.toggle("loading", model.flying.has(kind.feed));
  }

  paint() {
    const { clientWidth: width, clientHeight: height } = this.area;
    if (!width || !height) return;
    const theme = themeOf(this.area);
    const size = String([width, height, devicePixelRatio]);
    if (this.stale || size !== this.size) {
      const painter = new CanvasPainter(this.canvas, width, height, devicePixelRatio, theme);
      this.frame = this.picture && new Frame(this.picture, width, height);
      if (this.picture && this.frame) drawChart(painter, this.frame, this.picture, theme);
      if (this.fresh) this.node.dataset.painted = String(++this.painted);
      this.stale = this.fresh = false;
      this.size = size;
    }
    const glass = new CanvasPainter(this.glass, width, height, devicePixelRatio, theme);
    const { frame } = this;
    if (!frame) return;
    glass.clipped(frame.box, () => drawPatches(glass, frame, this.over, theme));
    for (const overlay of this.overlays) overlay(glass, frame, theme);
  }

  /** @param {{ clientX: number, clientY: number }} event */
  pixelOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  destroy() {
    this.repaints.stop();
  }
}
