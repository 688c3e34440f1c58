// The bearing in slow motion. The balls' pitch circle has a radius of 1, and the outer ring is still.
import { circle } from "./marks.js";

const TURN = 2 * Math.PI;
const RING = 0.17;
const LOAD_ZONE = -TURN / 4;
const STEEL = "#8E96A3";

const polar = (radius, angle, [x, y] = [0, 0]) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];

export function drawBearing(painter, view, theme, { balls, ratio, cage, fault }, turns) {
  const draw = (paths, look) => painter.lines(paths.map((path) => view.pixels(path)), look);
  const round = (radius, centre = [0, 0]) => circle(centre, radius, 72);
  const edge = { stroke: theme.ink, opacity: 0.55 };
  const shaft = LOAD_ZONE + TURN * turns;
  const angleOf = (ball) => LOAD_ZONE + TURN * (cage * turns + ball / balls);

  for (const [inside, outside] of [[1 + ratio, 1 + ratio + RING], [1 - ratio - RING, 1 - ratio]]) {
    draw([round((inside + outside) / 2)], { stroke: STEEL, width: RING * view.across, opacity: 0.4 });
    draw([round(inside), round(outside)], edge);
  }
  draw([round(1 - ratio - RING)], { fill: STEEL, opacity: 0.12 });
  draw([[...polar(0.4, shaft + TURN / 2), ...polar(1 - ratio - RING, shaft + TURN / 2)]], { ...edge, width: 3 });
  draw([round(1)], { stroke: "#C9A24B", width: 0.07 * view.across, opacity: 0.8 });
  const centres = Array.from({ length: balls }, (_, ball) => polar(1, angleOf(ball)));
  draw(centres.map((centre) => round(ratio, centre)), { fill: "#B9C0CB" });
  draw(centres.map(([x, y]) => round(0.35 * ratio, [x - 0.3 * ratio, y + 0.3 * ratio])), { fill: "#fff", opacity: 0.6 });
  draw(centres.map((centre) => round(ratio, centre)), edge);
  if (!fault) return;

  const pitAt = (when) =>
    ({
      outer: polar(1 + ratio, LOAD_ZONE),
      inner: polar(1 - ratio, LOAD_ZONE + TURN * when),
      // A ball meets a race twice in each of its own turns.
      ball: polar(ratio, LOAD_ZONE + TURN * when * (cage - fault.order / 2), polar(1, LOAD_ZONE + TURN * cage * when)),
    })[fault.part];
  const impacts = turns * fault.order;
  const [age, size] = [impacts % 1, fault.severity ** 0.3];
  const ripple = round(size * (0.08 + 0.42 * age), pitAt(Math.floor(impacts) / fault.order));
  draw([ripple], { fill: fault.colour, opacity: 0.45 * (1 - age) ** 2 });
  draw([ripple], { stroke: fault.colour, width: 2, opacity: (1 - age) ** 2 });
  draw([round(0.035 + 0.04 * size, pitAt(turns))], { fill: fault.colour, stroke: theme.paper });
}
