// One picture on a canvas, and the hand on it. All of it is enlarged by the style's --scale.
import { el, onChangeOnly, repainting, setChildren } from "../live/dom.js";
import { drawAxes, drawPlot } from "../live/drawing.js";
import { clusterColouring } from "../live/legend.js";
import { CanvasPainter } from "../live/painters.js";
import { glyph, themeOf } from "../live/palette.js";
import { clamp } from "../live/scales.js";
import { Viewport, wholeView } from "../live/viewport.js";
import { drawChart, Frame } from "../shared/chart.js";
import { drawBearing } from "./bearing.js";
import { Handles } from "./handles.js";
import { drawCircles, drawMark, turnedView } from "./marks.js";
import { withTree } from "./tree.js";

const CIRCUIT_SECONDS = 14;
const RADIANS_A_PIXEL = 0.012;

export class Figure {
  constructor(state, tools, parent) {
    Object.assign(this, { tools, turns: 0, angles: [0.5, 1.05] });
    this.canvas = el("canvas", {
      role: "img",
      onpointerdown: (event) => this.press(event),
      onpointermove: (event) => this.move(event),
      onpointerup: (event) => this.lift(event),
      onpointercancel: () => (this.pressed = null),
      onpointerleave: () => this.hover(null),
    });
    this.handles = new Handles(state, this);
    const caption = el("figcaption");
    this.showCaption = onChangeOnly(({ title, note, keys }) => {
      const named = keys.map(({ name, colour, shape }) =>
        el("span", { class: "key" }, glyph({ colours: [colour], shapes: [shape] }, 0), name),
      );
      setChildren(caption, el("b", {}, title), named, el("span", { class: "note" }, note));
    });
    this.area = el("div", { class: "sheet" }, this.canvas, this.handles.node);
    this.node = parent.appendChild(el("figure", {}, caption, this.area));
    this.repaints = repainting(this.area, () => this.paint());
  }

  show(panel) {
    if (panel.parts.tree) panel = withTree(panel, panel.parts.tree);
    this.panel = panel;
    const { title, note, keys } = panel;
    this.showCaption({ title, note, keys });
    this.canvas.setAttribute("aria-label", [title, note].filter(Boolean).join(": "));
    this.handles.show(panel.handles);
    this.redraw();
  }

  redraw() {
    this.repaints.ask();
  }

  paint() {
    if (!this.panel || !this.area.clientWidth || !this.area.clientHeight) return;
    const { bounds, axes, marks, parts } = this.panel;
    const theme = themeOf(this.area);
    this.scale = Number(getComputedStyle(this.area).getPropertyValue("--scale"));
    const [width, height] = [this.area.clientWidth / this.scale, this.area.clientHeight / this.scale];
    const painter = new CanvasPainter(this.canvas, width, height, devicePixelRatio * this.scale, theme);
    if (parts.chart) {
      const frame = new Frame(parts.chart, width, height);
      this.view = { pixel: ([x, y]) => [frame.across(x), frame.up(y)], place: ([x, y]) => [frame.xAt(x), frame.yAt(y)] };
      this.area.dataset.hand = this.handles.only ? "along" : "";
      this.handles.place();
      return drawChart(painter, frame, parts.chart, theme);
    }
    const view = (this.view = new Viewport({ bounds, axes }, width, height, wholeView()));
    if (parts.picture) {
      const backdrop = spanning(view, parts.scene.bounds);
      drawPlot(painter, backdrop, { ...parts, colouring: clusterColouring(parts.picture), theme });
    }
    painter.clipped(view.box, () => {
      const seen = parts.solid ? turnedView(view, this.angles) : view;
      for (const mark of [...marks, ...(parts.stars ?? [])]) drawMark(painter, seen, theme, mark);
      if (parts.bearing) drawBearing(painter, view, theme, parts.bearing, this.turned(parts.bearing.turnsPerSecond));
      if (parts.circles) drawCircles(painter, view, theme, parts.circles, this.turned(1 / CIRCUIT_SECONDS));
      this.tool?.draw(painter, view, theme, bounds, this.hovered);
    });
    if (axes) drawAxes(painter, view, axes, theme);
    this.handles.place();
    this.area.dataset.hand = this.tool ? (this.tool.brushing || this.tool.placed ? "tool" : "first-start") : parts.solid ? "turn" : this.handles.only ? "point" : "";
  }

  /** Turns so far of something that keeps turning, and asks for the next frame. */
  turned(turnsPerSecond) {
    if (matchMedia("(prefers-reduced-motion)").matches) return 0;
    const now = performance.now();
    this.turns += (Math.min(100, now - (this.then ?? now)) / 1000) * turnsPerSecond;
    this.then = now;
    this.redraw();
    return this.turns;
  }

  get tool() {
    return this.panel.parts.tools && this.tools.active ? this.tools : null;
  }

  /** The place under the pointer, held inside the picture's bounds. */
  placeOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.inside(this.view.place([(clientX - left) / this.scale, (clientY - top) / this.scale]));
  }

  inside([x, y]) {
    const [x0, x1, y0, y1] = this.panel.bounds;
    return [clamp(x, x0, x1), clamp(y, y0, y1)];
  }

  press(event) {
    if (!this.view || event.button || !event.isPrimary) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.pressed = event;
    this.tool?.press(this.placeOf(event));
  }

  move(event) {
    if (!this.view || !event.isPrimary) return;
    const before = this.pressed;
    this.hover(this.placeOf(event));
    if (!before) return;
    this.pressed = event;
    if (this.tool) {
      this.tool.drag(this.placeOf(event));
    } else if (this.panel.parts.solid) {
      const [round, tilt] = this.angles;
      const tilted = tilt - RADIANS_A_PIXEL * (event.clientY - before.clientY);
      this.angles = [round + RADIANS_A_PIXEL * (event.clientX - before.clientX), clamp(tilted, 0, Math.PI)];
      this.redraw();
    } else if (event.pointerType !== "touch") {
      this.handles.only?.moveTo(this.placeOf(event)); // a finger here may be about to scroll
    }
  }

  lift(event) {
    if (this.pressed && !this.tool) this.handles.only?.moveTo(this.placeOf(event));
    this.pressed = null;
  }

  hover(place) {
    this.hovered = place;
    if (this.panel && this.tool) this.redraw();
  }

  destroy() {
    this.repaints.stop();
    this.node.remove();
  }
}

/** The same view, for contours that reach beyond the bounds that it was fitted to. */
const spanning = (view, [x0, x1, y0, y1]) =>
  Object.assign(Object.create(view), { span: [(x1 - x0) * view.across, (y1 - y0) * view.up] });
