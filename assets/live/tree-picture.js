// The cluster tree as SVG, and what it says of a branch or a fork.
import { el, svg } from "./dom.js";
import { colourOf, glyph } from "./palette.js";
import { counted } from "./scales.js";
import { GUTTER } from "./tree-layout.js";

/** @import { Layout } from "./tree-layout.js" */
/** @import { Cut, Mark, Target } from "./tree-types.js" */
/** @import { Palette } from "./types.js" */

const LEAST_PITCH_NUMBERED = 11;
/** @type {Record<Mark, [string, string]>} For the key, and for a sentence. */
const MARKS = {
  holds: ["holds", "It holds when some of the data are left out."],
  shifts: ["shifts", "It shifts when some of the data are left out."],
  untested: ["too few recordings", "It has too few recordings to tell whether it holds."],
};

const patterns = () =>
  svg(
    "defs",
    {},
    svg(
      "pattern",
      { id: "shifts", ...tile(5), patternTransform: "rotate(45)" },
      svg("rect", { width: 1.4, height: 5 }),
    ),
    svg("pattern", { id: "untested", ...tile(5) }, svg("circle", { cx: 2.5, cy: 2.5, r: 1.3 })),
  );

/** @param {number} size */
const tile = (size) => ({ width: size, height: size, patternUnits: "userSpaceOnUse" });

/** @param {Layout} layout @param {number[]} levels @param {Palette} palette */
export function treePicture(layout, levels, palette) {
  const rows = layout.cuts.map(({ slots, marks }, row) => {
    const ribbons = layout.ribbons(row).sort((a, b) => Number(a.main) - Number(b.main));
    const paths = ribbons.map((ribbon) => {
      const [d, mark] = [
        layout.path(ribbon),
        ribbon.main && slots.length > 1 && marks?.[ribbon.cluster],
      ];
      const fill = colourOf(palette, slots[ribbon.cluster]);
      return [
        svg("path", { d, fill, class: ribbon.main ? "branch" : "stray" }),
        mark && mark !== "holds" && svg("path", { d, fill: `url(#${mark})`, class: mark }),
      ];
    });
    return svg("g", { class: "cut" }, paths);
  });
  const counts = layout.cuts.map(({ slots: { length } }, row) => {
    const level = levels.includes(length);
    const place = { x: GUTTER / 2, y: layout.y(row), class: level ? "level" : null };
    return (level || layout.pitch >= LEAST_PITCH_NUMBERED) && svg("text", place, String(length));
  });
  const r = Math.min(4.5, layout.pitch / 3);
  const forks = layout.forks().map(({ x, y }) => svg("circle", { class: "fork", cx: x, cy: y, r }));
  return { rows, all: [patterns(), rows, counts, forks] };
}

/** The marks that are in use. @param {Cut[]} cuts */
export function markKey(cuts) {
  const used = new Set(cuts.flatMap(({ slots, marks }) => (slots.length > 1 && marks) || []));
  return Object.entries(MARKS).map(
    ([mark, [words]]) =>
      used.has(/** @type {Mark} */ (mark)) && el("span", {}, el("i", { class: mark }), words),
  );
}

/**
 * Clusters have numbers only in the cut that is on show, as the map has those alone.
 * @param {Target} target @param {Layout} layout @param {number} onShow @param {Palette} palette
 */
export function wordsFor({ row, clusters, fork }, { cuts, spans }, onShow, palette) {
  const { slots, names, shares, marks } = cuts[row];
  const alike = fork && names[clusters[0]] === names[clusters[1]];
  const [left, right] = clusters.toSorted((a, b) => spans[row][a].x - spans[row][b].x);
  const called = (/** @type {number} */ cluster) => {
    const side = fork ? `the ${cluster === left ? "left" : "right"} side` : "this branch";
    const unnamed = slots.length === onShow ? `cluster ${cluster}` : side;
    return [glyph(palette, slots[cluster]), `\u00a0${(!alike && names[cluster]) || unnamed}`];
  };
  const at = el("span", { class: "muted" }, ` at ${counted(slots.length, "cluster")}`);
  if (!fork) {
    const [share, mark] = [Math.round(100 * shares[clusters[0]]), row && marks?.[clusters[0]]];
    return [
      el("p", {}, el("b", {}, called(clusters[0])), at),
      el("p", {}, `${share || "Under 1"}% of the data. `, mark ? MARKS[mark][1] : ""),
    ];
  }
  return [
    el("p", {}, el("b", {}, called(left)), " and ", el("b", {}, called(right)), at),
    fork.doubt ? el("p", {}, fork.doubt) : null,
    fork.differences.map(([words, side]) => {
      const [mark, name] = called(clusters[side]);
      return el("p", {}, `${words} `, mark, name, String(name).endsWith("?") ? "" : ".");
    }),
  ];
}
