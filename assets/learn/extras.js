// Drafts of the looks inside a result, as in exhibits/clusters.py. Each redraws the result's own
// panel, and the one beside it if it has one.
import {
  argmax,
  argmin,
  eigen,
  range,
  rowProducts,
  squaredDistance,
  sum,
} from "../engine/algebra.js";
import { membershipsAt } from "../engine/memberships.js";
import { agreementOf } from "../engine/scores.js";
import { colourOf } from "../live/palette.js";
import { disc, dots, INK, label, lines, readout, star } from "./sketching.js";

/** @import { Vector } from "../engine/types.js" */
/** @import { Panel, Result, Settings } from "./types.js" */
/** @typedef {(result: Result, values: Settings, beside: () => Panel) => void} Extra */

const DASHED = { stroke: INK, dash: [4, 4], opacity: 0.5 };
const PROFILE_POINTS = 281;

/** @param {Vector} a @param {Vector} b */
const distance = (a, b) => Math.sqrt(squaredDistance(a, b));

/** @type {Extra} */
function probe({ partition, picture, panel, readouts }, { probe: [x, y], m = 2 }, beside) {
  const [side, place, { centres, prototypes }] = [beside(), Float64Array.of(x, y), partition];
  const { scene, kmeans } = panel.parts;
  const shares = membershipsAt(place, prototypes ?? [], m);
  const across = range(PROFILE_POINTS).map((i) => (side.bounds[1] * i) / (PROFILE_POINTS - 1));
  const profiles = across.map((u) => membershipsAt(Float64Array.of(u, y), prototypes ?? [], m));
  panel.marks.push(lines([[0, side.bounds[1]].map((u) => [u, y])], DASHED));
  side.marks = [lines([[0, 1].map((v) => [x, v])], DASHED)];
  for (const [j, centre] of centres.entries()) {
    const [stroke, share] = [colourOf(scene.palette, picture.slots[j]), shares[j]];
    const halfway = [(x + centre[0]) / 2, (y + centre[1]) / 2];
    panel.marks.push(
      lines([[place, centre]], { stroke, width: 1 + 7 * share, opacity: 0.85 }),
      label(halfway, share.toFixed(2), { size: 14, weight: 700 }),
    );
    side.marks.push(
      lines([across.map((u, i) => [u, profiles[i][j]])], { stroke, width: 2.5 }),
      dots([[x, share]], 5, { fill: stroke, stroke: INK }),
    );
  }
  const distances = centres.map((centre) => distance(centre, place)).sort((a, b) => a - b);
  for (const [rank, each] of distances.entries()) readouts[`d${rank + 1}`] = readout(each);
  readouts.power = { text: String(Number((2 / (m - 1)).toPrecision(3))) };
  readouts.u = readout(Math.max(...shares));
  const count = centres.length;
  if (kmeans) readouts.like_kmeans = readout(agreementOf(kmeans, count, picture.labels, count).ari);
}

/** @type {Extra} */
function metric({ partition, readouts }) {
  const { whitening, covariance } = partition.prototypes?.[0] ?? {};
  if (!whitening || !covariance) return;
  const [m11, m12, , m22] = [...rowProducts(whitening, whitening, 2)].map((each) => readout(each));
  const [narrow, wide] = eigen(covariance, 2).values.sort();
  Object.assign(readouts, { m11, m12, m22, ellipse: readout(Math.sqrt(wide / narrow), 1) });
}

/** @type {Extra} */
function observer({ drafter, partition, picture, panel, readouts }, values, beside) {
  const { points, inputs } = drafter;
  const { m = 2, height: top = 0, focal_point: place = "mean" } = values;
  const [side, { focus }, { palette }] = [beside(), drafter.observerAt(place), panel.parts.scene];
  const away = [...inputs.standIns].map((row) => distance(points.row(row), focus));
  for (const [key, window] of Object.entries({ near: argmin(away), far: argmax(away) })) {
    const group = inputs.classCodes[window];
    const { size } = new Set(picture.labels.filter((_, i) => inputs.classCodes[i] === group));
    readouts[key] = { ...readout(size, 0), words: size === 1 ? "cluster" : "clusters" };
  }
  const prototypes = partition.prototypes ?? [];
  const feet = prototypes.map(({ centre }) => distance(centre, focus));
  const nearest = argmin(feet);
  readouts.s = readout(
    sum(range(points.n).map((row) => partition.memberships(row)[nearest] ** m)),
    1,
  );
  readouts.h = readout(prototypes[nearest].height, 3);
  const eye = [0, top];
  side.bounds = [-0.06, 1.06 * Math.max(...away), -0.04 * top, 1.08 * top];
  side.marks = [
    lines(
      feet.map((foot) => [eye, [foot, 0]]),
      { stroke: palette.neutral, opacity: 0.6 },
    ),
    dots(
      away.map((each) => [each, 0]),
      2,
      { fill: palette.neutral, opacity: 0.4 },
    ),
    ...prototypes.map(({ position, height }, j) =>
      star([distance(position, focus), height], palette, picture.slots[j]),
    ),
    dots([eye], 6, { fill: INK }),
    label(eye, "observer", { anchor: "start" }, [11, 0]),
  ];
}

/** @type {Extra} */
function neighbourhood({ drafter, picture, panel, readouts }, { point }) {
  const window = point % picture.labels.length;
  const near = drafter.details(window)?.neighbourhood;
  if (!near || !picture.density) return;
  const { radius, core } = picture.density;
  const at = (/** @type {number} */ each) => drafter.points.row(drafter.inputs.standIns[each]);
  panel.handles = panel.handles.map((handle) => ({ ...handle, at: [...at(window)] }));
  panel.marks.push(
    disc(at(window), radius, { fill: INK, opacity: 0.1 }),
    disc(at(window), radius, { stroke: INK, width: 1.4, dash: [4, 3] }),
    dots(near.rows.map(at), 1.4, { fill: INK }),
  );
  Object.assign(readouts, {
    r: readout(radius, 3),
    density: readout(Math.floor(100 * near.density) / 100),
    sign: { text: core[window] ? "≥" : "<" },
    role: { text: core[window] ? "core" : picture.labels[window] >= 0 ? "border" : "noise" },
  });
}

/** @type {Record<string, Extra>} */
export const EXTRAS = { probe, metric, observer, neighbourhood };
