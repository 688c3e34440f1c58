// The sandbox's tools: painting and erasing points, and placing the first prototypes.
import { button, el } from "../live/dom.js";
import { rounded } from "./handles.js";
import { circle } from "./marks.js";

const BRUSH = 0.06;
const DAB_POINTS = 5;
const DAB_SPACING = 0.04;
// A painted coordinate is two base-36 digits, short enough for a link to hold the painting.
const LEVELS = 36 ** 2 - 1;
const TOOLS = {
  paint: ["Paint", "Drag on the picture to add points."],
  erase: ["Erase", "Drag on the picture to remove points."],
  place: ["Place prototypes", "Click where each prototype is to start, and then press play."],
};

export class Tools {
  constructor(state, redraw) {
    Object.assign(this, { state, redraw, active: null, hint: el("span", { class: "muted hint", role: "status" }) });
    this.buttons = Object.fromEntries(
      Object.entries(TOOLS).map(([key, [name, help]]) => [key, button(name, help, () => this.take(this.active === key ? null : key), { "aria-pressed": "false" })]),
    );
    const clear = button("Clear", "Start from an empty sheet.", () => {
      state.set({ shape: "painted", points: "", step: -1 });
      this.take("paint");
    });
    this.node = el("div", { class: "tools" }, el("div", { class: "segments" }, Object.values(this.buttons)), clear, this.hint);
  }

  take(tool) {
    Object.assign(this, { active: tool, placed: false });
    for (const [key, each] of Object.entries(this.buttons)) each.setAttribute("aria-pressed", key === tool);
    this.hint.textContent = tool ? TOOLS[tool][1] : "";
    this.redraw();
  }

  show({ idle }) {
    this.buttons.place.disabled = idle.includes("starts");
    if (this.buttons.place.disabled && this.active === "place") this.take(null);
  }

  press(place, { bounds, parts }) {
    const { values } = this.state;
    Object.assign(this, { ...parts.tools, size: [bounds[1], bounds[3]], dabbed: null });
    if (this.active === "place") {
      // The first click begins a new set.
      const starts = [...(this.placed ? values.starts : []), ...rounded(place)];
      this.placed = true;
      return this.state.set({ starts: starts.slice(-2 * this.mostStarts), step: 0 });
    }
    const digits = values.shape === "painted" ? values.points : this.points.map((point) => this.digitsOf(point)).join("");
    this.painting = digits.match(/.{4}/g) ?? [];
    this.drag(place);
  }

  drag(place) {
    const away = ([x, y]) => Math.hypot(x - place[0], y - place[1]);
    if (this.active === "erase") {
      const kept = this.painting.filter((digits) => away(this.pointOf(digits)) > BRUSH);
      if (kept.length < this.painting.length) this.send(kept);
    } else if (this.active === "paint" && !(this.dabbed && away(this.dabbed) < DAB_SPACING)) {
      this.dabbed = place;
      const dab = Array.from({ length: DAB_POINTS }, () => this.digitsOf(scattered(place)));
      this.send([...this.painting, ...dab].slice(0, this.mostPoints));
    }
  }

  send(painting) {
    this.painting = painting;
    const full = painting.length === this.mostPoints;
    this.hint.textContent = full ? "The sheet is full. Erase some points to paint more." : TOOLS[this.active][1];
    this.state.set({ shape: "painted", points: painting.join("") });
  }

  digitsOf(point) {
    const level = (value, axis) => Math.round(LEVELS * Math.min(1, Math.max(0, value / this.size[axis])));
    return point.map((value, axis) => level(value, axis).toString(36).padStart(2, "0")).join("");
  }

  pointOf(digits) {
    return this.size.map((length, axis) => (parseInt(digits.slice(2 * axis, 2 * axis + 2), 36) / LEVELS) * length);
  }

  draw(painter, view, theme, hovered) {
    if (!hovered || this.active === "place") return;
    painter.lines([view.pixels(circle(hovered, BRUSH))], { stroke: theme.ink, dash: [3, 3], opacity: 0.7 });
  }
}

function scattered([x, y]) {
  const [radius, angle] = [BRUSH * Math.random() ** 0.7, 2 * Math.PI * Math.random()];
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
}
