// A lesson's cluster tree: the rows from lessons/cluster_tree.py as marks, in Tune's own layout.
import { range } from "../engine/algebra.js";
import { GUTTER, Layout } from "../live/tree-layout.js";
import { INK, label, lines, PAPER } from "./sketching.js";

/** @import { Ribbon } from "../live/tree-layout.js" */
/** @import { Panel, TreeRow } from "./types.js" */

const SIZE = { width: 270, height: 450 };
const RING_X = -14;
const [STRIPES, POINTS_A_STRIPE] = [5, 4];

/** The panel with its tree drawn, and its handle on the row on show. @param {Panel} panel @param {TreeRow[]} rows */
export function withTree(panel, rows) {
  const layout = new Layout(rows, SIZE);
  const up = (/** @type {number} */ row) => SIZE.height - layout.y(row);
  const present = rows.findIndex((row) => row.present);
  const marks = rows.flatMap(({ slots, colours, shifts }, row) => [
    ...layout.ribbons(row).flatMap((ribbon) => {
      const [left, right] = edges(ribbon, up(row ? row - 1 : -0.5), up(row));
      const look = { fill: colours[ribbon.cluster], opacity: ribbon.main ? 1 : 0.3 };
      const stripes = range(ribbon.main && shifts[ribbon.cluster] ? STRIPES : 0).map((i) => [
        left[POINTS_A_STRIPE * i + 3],
        right[POINTS_A_STRIPE * i + 1],
      ]);
      return [
        lines([[...left, ...right.toReversed()]], look),
        lines(stripes, { stroke: PAPER, width: 2 }),
      ];
    }),
    label([GUTTER / 2, up(row)], String(slots.length), { weight: row === present ? 700 : 400 }),
  ]);
  const across = [GUTTER, SIZE.width - 6].map((x) => [x, up(present)]);
  if (present >= 0) marks.push(lines([across], { stroke: INK, width: 2 }));
  const among = rows.map((_, row) => [RING_X, up(row)]);
  const handles = panel.handles.map((handle) => ({ ...handle, at: among[present], among }));
  return { ...panel, bounds: [2 * RING_X, SIZE.width, 0, SIZE.height], marks, handles };
}

/** A ribbon's left and right edges, from the top down. @param {Ribbon} ribbon @param {number} top @param {number} bottom */
function edges({ from, to }, top, bottom) {
  const count = STRIPES * POINTS_A_STRIPE;
  return [0, 1].map((side) => {
    const [start, end] = [from, to].map(({ x, width }) => x + side * width);
    return range(count + 1).map((i) => {
      const along = i / count;
      return [start + (end - start) * along ** 2 * (3 - 2 * along), top + (bottom - top) * along];
    });
  });
}
