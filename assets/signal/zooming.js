// Pointer and keys on a chart: zooming and moving along it, reading it, and placing the cursor.
import { el, iconButton } from "../live/dom.js";
import { clamp } from "../live/scales.js";
import { nextPeak, peakNear, snapped } from "./peaks.js";
import { written } from "./pictures.js";
import { shifted, zoomed } from "./view.js";

/** @import { Frame } from "../shared/chart.js" */
/** @import { Painter, Theme } from "../shared/types.js" */
/** @import { Span } from "./model.js" */
/** @import { Panel } from "./panel.js" */

const CLICK_PIXELS = 5;
const SNAP_PIXELS = 8;
const ZOOM_STEP = 2;
const TIME_HELP =
  "Drag across a part or scroll to zoom, Shift-drag to move. Keys: + − 0 and the arrows.";
const LINES_HELP = `${TIME_HELP} Click a peak for its harmonics, Shift-click another for sidebands; the arrows step from peak to peak, and move with Shift.`;

export class Zooming {
  /** @param {Panel} panel @param {Span} span The part of the view that lies along the chart. */
  constructor(panel, span) {
    this.panel = panel;
    this.model = panel.model;
    this.span = span;
    /** Where each pressed pointer last was. @type {Map<number, number>} */
    this.touches = new Map();
    /** @type {number | null} */
    this.hovered = null;
    /** @type {{ from: number, moved: boolean, selecting: boolean } | null} */
    this.drag = null;
    const { canvas, kind } = panel;
    const help = span === "time" ? TIME_HELP : LINES_HELP;
    Object.assign(canvas, {
      tabIndex: 0,
      role: "application",
      ariaLabel: `${kind.title}. ${help}`,
    });
    panel.node.querySelector("h2")?.setAttribute("title", help);
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.point(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.lift(event);
    canvas.onpointerleave = () => this.hover(null);
    canvas.ondblclick = () => this.reset();
    canvas.onkeydown = (event) => this.key(event);
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    panel.overlays.push((painter, frame, theme) => this.draw(painter, frame, theme));
    if (kind.optional) return;
    const buttons = [
      iconButton("plus", `${kind.title}: zoom in`, () => this.zoom(ZOOM_STEP)),
      iconButton("minus", `${kind.title}: zoom out`, () => this.zoom(1 / ZOOM_STEP)),
      iconButton("fit", `${kind.title}: usual view`, () => this.reset()),
    ];
    // The chart itself takes these keys, so that Tab reaches the next one sooner.
    for (const each of buttons) each.tabIndex = -1;
    panel.tools.append(el("div", { class: "steps" }, buttons));
  }

  get range() {
    return this.model.span(this.span);
  }

  get pace() {
    return this.model.answers[this.span === "range" ? "spectrum" : "envelope"]?.pace ?? 1;
  }

  reset() {
    this.model.setSpan(this.span, null);
  }

  /** With no place, a spectrum keeps 0 Hz in view for as long as it keeps its cursor too. @param {number} by @param {number} [at] */
  zoom(by, at) {
    const [low, high] = this.range;
    const cursor = this.span === "time" ? 0 : this.model.cursor.hz;
    const fromZero = this.span !== "time" && low === 0 && cursor < high / by;
    const still = fromZero ? 0 : cursor > low && cursor < high ? cursor : (low + high) / 2;
    this.model.setSpan(this.span, zoomed(this.range, at ?? still, by));
  }

  /** @param {number} pixels */
  slide(pixels) {
    const [low, high] = this.range;
    this.model.setSpan(
      this.span,
      shifted(this.range, (pixels * (high - low)) / (this.panel.frame?.box.width ?? 1)),
    );
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    const { frame } = this.panel;
    const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    // In the usual view, scrolling down is the page's.
    if (!frame || (!sideways && event.deltaY > 0 && !this.model.view[this.span] && !event.ctrlKey))
      return;
    event.preventDefault();
    if (sideways) return this.slide(event.deltaX);
    const by = Math.exp(-clamp(event.deltaY, -100, 100) * (event.ctrlKey ? 0.01 : 0.003));
    const [[low, high], usual] = [this.range, this.model.usual(this.span)];
    if (by < 1 && (high - low) / by >= usual[1] - usual[0]) this.reset();
    else this.zoom(by, frame.xAt(this.panel.pixelOf(event)[0]));
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button) return;
    const [x] = this.panel.pixelOf(event);
    this.panel.canvas.setPointerCapture(event.pointerId);
    this.touches.set(event.pointerId, x);
    this.drag = {
      from: x,
      moved: this.touches.size > 1,
      selecting: event.pointerType !== "touch" && !event.shiftKey,
    };
  }

  /** @param {PointerEvent} event */
  point(event) {
    const [x] = this.panel.pixelOf(event);
    const [{ drag }, before] = [this, this.touches.get(event.pointerId)];
    this.hover(x);
    if (!drag || before === undefined) return;
    this.touches.set(event.pointerId, x);
    drag.moved ||= Math.abs(x - drag.from) > CLICK_PIXELS;
    const other = [...this.touches].find(([id]) => id !== event.pointerId)?.[1];
    if (other !== undefined)
      this.zoom(
        (Math.abs(x - other) + 20) / (Math.abs(before - other) + 20),
        this.panel.frame?.xAt(other),
      );
    else if (drag.moved && !drag.selecting) this.slide(before - x);
  }

  /** @param {PointerEvent} event */
  lift(event) {
    const [{ drag }, { frame }, [x]] = [this, this.panel, this.panel.pixelOf(event)];
    this.touches.delete(event.pointerId);
    if (!this.touches.size) this.drag = null;
    this.panel.repaints.ask();
    if (!drag || !frame || event.type !== "pointerup") return;
    const [from, to] = [drag.from, x].map((pixel) =>
      clamp(frame.xAt(pixel), frame.x[0], frame.x[1]),
    );
    if (!drag.moved) this.pick(to, frame, event.shiftKey);
    else if (drag.selecting)
      this.model.setSpan(this.span, [Math.min(from, to), Math.max(from, to)]);
  }

  /** @param {number} at @param {Frame} frame @param {boolean} sideband */
  pick(at, frame, sideband) {
    const peaks = this.panel.picture?.peaks;
    if (!peaks) return;
    const hz = snapped(peaks, at, SNAP_PIXELS * frame.perPixel) / this.pace;
    const { hz: cursor } = this.model.cursor;
    if (!sideband || !cursor) return this.place(hz);
    this.model.set({
      cursor,
      sidebands: tidy(Math.abs(hz - Math.max(1, Math.round(hz / cursor)) * cursor)),
    });
  }

  /** @param {number} hz */
  place(hz) {
    this.model.set({ cursor: tidy(hz) });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { picture, frame } = this.panel;
    /** @param {number} direction */
    const step = (direction) => {
      if (!picture?.peaks || event.shiftKey)
        return this.slide((direction * (frame?.box.width ?? 0)) / 5);
      const from = this.model.cursor.hz * this.pace;
      const next = nextPeak(picture.peaks, frame?.holds(from) ? from : 0, direction);
      if (next) this.place(next / this.pace);
    };
    /** @type {Record<string, () => void>} */
    const keys = {
      "+": () => this.zoom(ZOOM_STEP),
      "=": () => this.zoom(ZOOM_STEP),
      "-": () => this.zoom(1 / ZOOM_STEP),
      0: () => this.reset(),
      Escape: () => this.place(0),
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  }

  /** @param {number | null} pixel */
  hover(pixel) {
    this.hovered = pixel;
    this.panel.repaints.ask();
  }

  /** @param {Painter} painter @param {Frame} frame @param {Theme} theme */
  draw(painter, frame, theme) {
    const { hovered, drag } = this;
    const { picture } = this.panel;
    if (hovered === null || !picture) return;
    if (drag?.moved && drag.selecting) {
      const part = frame.rectangle([frame.xAt(drag.from), frame.xAt(hovered)]);
      return painter.clipped(frame.box, () =>
        painter.lines([part], { fill: theme.ink, opacity: 0.14 }),
      );
    }
    const peak = picture.peaks
      ? peakNear(picture.peaks, frame.xAt(hovered), SNAP_PIXELS * frame.perPixel)
      : -1;
    const [at, height] = [picture.peaks?.x[peak] ?? frame.xAt(hovered), picture.peaks?.y[peak]];
    if (!frame.holds(at)) return;
    const digits = clamp(Math.ceil(Math.log10(at / frame.perPixel || 1)) + 1, 3, 10);
    const words = `${written(at * (picture.x.factor ?? 1), digits)} ${picture.x.title}${height === undefined ? "" : ` · ${written(height, 3)} ${picture.y.title}`}`;
    const side = frame.across(at) > frame.box.x + frame.box.width / 2 ? -1 : 1;
    const up =
      height === undefined
        ? frame.box.y + 12
        : clamp(frame.up(height), frame.box.y + 12, frame.box.y + frame.box.height - 30);
    painter.lines([frame.upright(at)], { stroke: theme.ink, opacity: 0.45 });
    painter.text(words, frame.across(at) + 8 * side, up, {
      anchor: side > 0 ? "start" : "end",
      weight: 600,
      halo: true,
    });
  }
}

/** @param {number} hz */
export const tidy = (hz) => Number(hz.toPrecision(6));
