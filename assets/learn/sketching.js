// Marks and numbers for a lesson's drafts, as exhibit.py makes them.
import { colourOf } from "../live/palette.js";

/** @import { Palette } from "../live/types.js" */
/** @import { Look, Mark } from "./types.js" */
/** @typedef {ArrayLike<number> & Iterable<number>} Place */

export const [INK, PAPER] = ["ink", "paper"];

/** @param {Place[]} places */
const flat = (places) => Float32Array.from(places.flatMap((place) => [...place]));

/** @param {Place[][]} paths @param {Look} look @returns {Mark} */
export const lines = (paths, look) => ({ kind: "lines", paths: paths.map(flat), look });

/** @param {Place[]} places @param {number} radius @param {Look} look @returns {Mark} */
export function dots(places, radius, look, shape = "circle") {
  return { kind: "dots", points: flat(places), radius, shape, look };
}

/** @param {Place} at @param {Palette} palette @param {number} slot */
export const star = (at, palette, slot) =>
  dots([at], 11, { fill: colourOf(palette, slot), stroke: INK, width: 1.4 }, "star");

/** @param {Place} at @param {number} radius @param {Look} look @returns {Mark} */
export const disc = (at, radius, look) => ({ kind: "discs", points: flat([at]), radius, look });

/** @param {number[]} at @param {string} text @param {Look} look @returns {Mark} */
export const label = (at, text, look, shift = [0, 4]) => ({ kind: "label", at, text, shift, look });

/** @param {number} value */
export function readout(value, decimals = 2) {
  const rounded = Number(value.toFixed(decimals)) || 0;
  return { text: rounded.toFixed(decimals).replace("-", "−") };
}
