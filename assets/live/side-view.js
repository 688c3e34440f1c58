// The observer seen from the side, and each prototype on its way up toward it.
import { el, setChildren, svg } from "./dom.js";
import { colourOf } from "./palette.js";
import { clamp, scaleOf } from "./scales.js";

const [WIDTH, HEIGHT, GROUND] = [180, 104, 92];
const HELP =
  "Each prototype rises from its centre toward the observer; weak ones rise fastest and lose " +
  "their windows. Heights are exaggerated.";

export class SideView {
  constructor() {
    this.chart = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": HELP });
    const head = el("div", { class: "head" }, el("b", {}, "From the side"), el("span", { class: "muted" }, "not to scale"));
    this.node = el("div", { class: "side", title: HELP, hidden: true }, head, el("div", { class: "area" }, this.chart));
  }

  show({ picture: { observer, centres, slots }, controls }, { bounds, palette }) {
    this.node.hidden = !observer;
    if (!observer) return;
    const { value, span } = controls.parameters.find(({ name }) => name === "height");
    const across = (x) => 8 + clamp((x - bounds[0]) / (bounds[1] - bounds[0]), 0, 1) * (WIDTH - 16);
    const [eyeX, eyeY] = [across(observer.place[0]), GROUND - 30 - scaleOf("log", span).share(value) * (GROUND - 40)];
    const rays = centres.map(([x], cluster) => {
      const risen = Math.sqrt(observer.risen[cluster]);
      const [foot, colour] = [across(x), colourOf(palette, slots[cluster])];
      return [
        svg("line", { x1: foot, y1: GROUND, x2: eyeX, y2: eyeY, stroke: colour, opacity: 0.45 }),
        svg("circle", { cx: foot + risen * (eyeX - foot), cy: GROUND + risen * (eyeY - GROUND), r: 3.4, fill: colour }),
      ];
    });
    const ground = svg("line", { x1: 2, y1: GROUND, x2: WIDTH - 2, y2: GROUND, stroke: "currentColor", opacity: 0.4 });
    setChildren(this.chart, ground, rays, svg("circle", { cx: eyeX, cy: eyeY, r: 5, class: "marker" }));
  }
}
