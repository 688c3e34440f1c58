// The parameter map as a drawing: coloured cells, the outline of the same clusters, and the axes.
import { svg } from "./dom.js";
import { borders, regions } from "./map-grid.js";
import { rampColour } from "./palette.js";
import { clamp } from "./scales.js";

/** @typedef {import("./sweep-types.js").MapAxis} Axis */
/** @typedef {import("./sweep-types.js").MapCell} Cell */

const [LEFT, BOTTOM, TOP, RIGHT] = [42, 19, 3, 8];
// More clusters than this are all one colour, which leaves the others for the counts that matter.
const MOST_TOLD_APART = 20;
const [TICK_WIDTH, TICK_HEIGHT, DIGIT_WIDTH] = [8, 34, 6.2];

/** Between cells and pixels. */
export class CellGrid {
  /**
   * @param {Axis[]} axes
   * @param {{ width: number, height: number }} size
   */
  constructor([x, y], { width, height }) {
    this.columns = x.stops.length;
    this.rows = y?.stops.length ?? 1;
    this.left = y ? LEFT : RIGHT;
    this.width = (width - this.left - RIGHT) / this.columns;
    this.height = (height - TOP - BOTTOM) / this.rows;
    this.bottom = height - BOTTOM;
  }

  /** @param {number} column */
  x(column) {
    return Math.round(this.left + column * this.width);
  }

  /** @param {number} row */
  y(row) {
    return Math.round(this.bottom - row * this.height);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    return this.within(
      Math.floor((x - this.left) / this.width),
      Math.floor((this.bottom - y) / this.height),
    );
  }

  /**
   * @param {number} column
   * @param {number} row
   */
  within(column, row) {
    return { column: clamp(column, 0, this.columns - 1), row: clamp(row, 0, this.rows - 1) };
  }
}

/** @param {number} value */
export const stopText = (value) => String(value).replace("-", "−");

/**
 * The ends of the colours: 0 to 1 for a score, and those on the map for a count.
 * @param {Cell[]} cells
 * @param {import("./sweep-types.js").Measure} measure
 */
export function rangeOf(cells, measure) {
  if (measure !== "n_clusters") return [0, 1];
  const counts = cells.flatMap((cell) => cell.n_clusters ?? []);
  if (!counts.length) return [0, 1];
  const low = Math.min(...counts);
  return [low, Math.min(Math.max(...counts), Math.max(MOST_TOLD_APART, 2 * low))];
}

/**
 * @param {CellGrid} frame
 * @param {Cell[][]} grid
 * @param {import("./sweep-types.js").Measure} measure
 * @param {string[]} ramp
 */
export function cellsPicture(frame, grid, measure, ramp) {
  const counts = measure === "n_clusters";
  // One cluster more matters more among three than among fifteen.
  const along = counts ? Math.log1p : Number;
  const [low, high] = rangeOf(grid.flat(), measure).map(along);
  const share = (/** @type {number} */ value) => (along(value) - low) / (high - low || 1);
  const values = grid.map((line) => line.map((cell) => cell[measure] ?? null));
  const boxes = values.flatMap((line, row) =>
    line.map((value, column) =>
      svg("rect", {
        x: frame.x(column),
        y: frame.y(row + 1),
        width: frame.x(column + 1) - frame.x(column),
        height: frame.y(row) - frame.y(row + 1),
        style: value !== null && `fill: ${rampColour(ramp, share(value))}`,
      }),
    ),
  );
  const path = (/** @type {number[][]} */ sides, /** @type {string} */ kind) => {
    const lines = sides.map(
      ([x1, y1, x2, y2]) => `M${frame.x(x1)} ${frame.y(y1)}L${frame.x(x2)} ${frame.y(y2)}`,
    );
    return svg("path", { class: kind, d: lines.join("") });
  };
  const numbers = (counts ? regions(values) : []).map(({ value, size, column, row }) => {
    if (value === null || size < Math.min(3, frame.rows)) return null;
    const place = { x: frame.x(column + 0.5), y: frame.y(row + 0.5) };
    return svg("text", { ...place, class: share(value) < 0.5 ? "on-dark" : "on-light" }, value);
  });
  const same = borders(
    grid.map((line) => line.map((cell) => cell.same)),
    false,
  );
  return [
    svg("g", { class: "cells" }, boxes),
    counts && path(borders(values, null), "seams"),
    svg("g", { class: "numbers" }, numbers),
    path(same, "halo"),
    path(same, "same"),
  ];
}

/**
 * @param {CellGrid} frame
 * @param {Axis[]} axes
 */
export function ticksPicture(frame, [x, y]) {
  const widest = DIGIT_WIDTH * Math.max(...x.stops.map((stop) => stopText(stop).length));
  const across = x.stops.map((stop, step) => {
    if (step % Math.ceil((widest + TICK_WIDTH) / frame.width)) return null;
    const half = (DIGIT_WIDTH * stopText(stop).length) / 2;
    const middle = clamp(frame.x(step + 0.5), half, frame.x(frame.columns) + RIGHT - half);
    return svg("text", { x: middle, y: frame.bottom + 11 }, stopText(stop));
  });
  const up = y?.stops.map((stop, step) => {
    if (step % Math.ceil(TICK_HEIGHT / frame.height)) return null;
    const squeezed = DIGIT_WIDTH * stopText(stop).length > LEFT - 5 && LEFT - 5;
    const fit = { textLength: squeezed, lengthAdjust: "spacingAndGlyphs" };
    const place = { x: LEFT - 5, y: frame.y(step + 0.5), class: "up" };
    return svg("text", { ...place, ...fit }, stopText(stop));
  });
  return svg("g", { class: "ticks" }, across, up);
}
