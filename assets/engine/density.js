// FN-DBSCAN, as in fn_dbscan.py. Distances here are squared.
import { range, squaredGap } from "./algebra.js";
import { prototypeAt } from "./alternation.js";
import { inOrder } from "./starts.js";

/** @import { Points } from "./points.js" */
/** @import { Partition } from "./types.js" */

// Each place of the grid remembers this many of the nearest points, as one is usually a core point.
const REMEMBERED = 16;

/** The squared distance of every pair of some rows. @param {Points} points @param {ArrayLike<number>} some */
export function pairsOf({ rows, d }, some) {
  const n = some.length;
  const pairs = new Float32Array(n * n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < i; j++) {
      pairs[i * n + j] = pairs[j * n + i] = squaredGap(rows, some[i], rows, some[j], d);
    }
  }
  return pairs;
}

export class DensityFits {
  /** @param {Points} points @param {Points} grid */
  constructor(points, grid) {
    this.points = points;
    this.grid = grid;
    this.pairs = pairsOf(points, range(points.n));
    this.near = new Int32Array(grid.n * REMEMBERED);
    this.gaps = new Float32Array(grid.n * REMEMBERED).fill(Infinity);
    const all = range(points.n).map((row) => prototypeAt(points.row(row)));
    grid.eachBlock(all, (distances, first, count) => {
      for (let i = 0; i < count; i++) {
        this.remember(first + i, distances.subarray(i * points.n, (i + 1) * points.n));
      }
    });
  }

  /** @param {number} cell @param {Float64Array} distances */
  remember(cell, distances) {
    const { near, gaps } = this;
    const first = cell * REMEMBERED;
    // The last cell's points bound this one's, which spares most insertions.
    let bound = cell && distances.length >= REMEMBERED ? 0 : Infinity;
    for (let at = first - REMEMBERED; at >= 0 && at < first; at++) {
      bound = Math.max(bound, distances[near[at]]);
    }
    for (let row = 0; row < distances.length; row++) {
      const gap = distances[row];
      let at = first + REMEMBERED - 1;
      if (gap > bound || gap >= gaps[at]) continue;
      for (; at > first && gaps[at - 1] > gap; at--) {
        gaps[at] = gaps[at - 1];
        near[at] = near[at - 1];
      }
      gaps[at] = gap;
      near[at] = row;
    }
  }

  /** @param {number} epsilon @param {number} nu @returns {Partition} */
  fit(epsilon, nu) {
    const [{ n }, reach] = [this.points, -Math.log(epsilon)];
    const core = new Uint8Array(n).map((_, row) => +(this.densityAt(row, reach, nu) >= nu));
    const cores = Int32Array.from(range(n).filter((row) => core[row]));
    const groups = this.connected(cores, reach);
    for (let row = 0; row < n; row++) {
      if (!core[row]) groups[row] = groups[this.nearestAmong(row, cores, reach)] ?? -1;
    }
    const clusters = inOrder(this.means(groups));
    const numbers = new Map(clusters.map(({ group }, number) => [group, number]));
    const labels = groups.map((group) => numbers.get(group) ?? -1);
    /** @type {Int32Array[]} */
    const known = [];
    /** @param {number | null} cluster */
    const coresOf = (cluster) => {
      if (cluster === null) return cores;
      known[cluster] ??= cores.filter((row) => labels[row] === cluster);
      return known[cluster];
    };
    /** @param {number} gap */
    const share = (gap) => (gap < reach ? Math.min(1, 1 - Math.expm1(-gap) / (epsilon - 1)) : 0);
    return {
      labels,
      centres: clusters.map(({ centre }) => centre),
      field: (cluster) => this.gapsTo(coresOf(cluster), reach).map(share),
      memberships: (row) =>
        clusters.map((_, cluster) => {
          const nearest = this.nearestAmong(row, coresOf(cluster), reach);
          return nearest < 0 ? 0 : share(this.pairs[row * n + nearest]);
        }),
      meanTop: null,
      prototypes: null,
      density: { radius: Math.sqrt(reach), core },
    };
  }

  /** Σ exp(−‖x − y‖²) over the neighbours, until it is `enough`. @param {number} row @param {number} reach */
  densityAt(row, reach, enough = Infinity) {
    const [{ pairs }, { n }] = [this, this.points];
    let density = 0;
    // Rows are sorted by their first feature, so the neighbours tend to be the rows around.
    for (let at = row * n + row; at < (row + 1) * n && density < enough; at++) {
      if (pairs[at] <= reach) density += Math.exp(-pairs[at]);
    }
    for (let at = row * n + row - 1; at >= row * n && density < enough; at--) {
      if (pairs[at] <= reach) density += Math.exp(-pairs[at]);
    }
    return density;
  }

  /** @param {number} row @param {number} reach */
  neighbours(row, reach) {
    const { n } = this.points;
    return range(n).filter((other) => this.pairs[row * n + other] <= reach);
  }

  /** A number for each group of core points; -1 for other rows. @param {Int32Array} cores @param {number} reach */
  connected(cores, reach) {
    const [{ pairs }, { n }] = [this, this.points];
    const groups = new Int32Array(n).fill(-1);
    const waiting = cores.slice();
    for (let left = waiting.length, group = 0; left > 0; group++) {
      const front = [waiting[--left]];
      for (const row of front) {
        groups[row] = group;
        let kept = 0;
        for (let i = 0; i < left; i++) {
          if (pairs[row * n + waiting[i]] <= reach) front.push(waiting[i]);
          else waiting[kept++] = waiting[i];
        }
        left = kept;
      }
    }
    return groups;
  }

  /** -1 if none is within reach. @param {number} row @param {Int32Array} some @param {number} reach */
  nearestAmong(row, some, reach) {
    const [{ pairs }, first] = [this, row * this.points.n];
    let best = -1;
    for (let i = 0, least = reach; i < some.length; i++) {
      if (pairs[first + some[i]] > least) continue;
      best = some[i];
      least = pairs[first + best];
    }
    return best;
  }

  /** @param {Int32Array} groups */
  means(groups) {
    const { d, rows } = this.points;
    /** @type {{ group: number, size: number, centre: Float64Array }[]} */
    const found = [];
    for (const [row, group] of groups.entries()) {
      if (group < 0) continue;
      found[group] ??= { group, size: 0, centre: new Float64Array(d) };
      const own = found[group];
      own.size++;
      for (let k = 0; k < d; k++) own.centre[k] += (rows[row * d + k] - own.centre[k]) / own.size;
    }
    return found;
  }

  /** From each place of the grid to the nearest of some rows, up to `reach`. @param {Int32Array} some @param {number} reach */
  gapsTo(some, reach) {
    const { near, gaps, grid, pairs } = this;
    const { n, d, rows } = this.points;
    const wanted = new Uint8Array(n);
    for (const row of some) wanted[row] = 1;
    const found = new Float32Array(grid.n).fill(Infinity);
    for (let cell = 0, last = some[0]; cell < grid.n && some.length; cell++) {
      const first = cell * REMEMBERED;
      let at = first;
      while (at < first + REMEMBERED && gaps[at] < reach && !wanted[near[at]]) at++;
      if (at < first + REMEMBERED) {
        found[cell] = gaps[at];
        continue;
      }
      // By the triangle inequality, a better row lies this near to the cell's nearest.
      let least = Math.min(reach, squaredGap(grid.rows, cell, rows, last, d));
      const within = (Math.sqrt(least) + Math.sqrt(Math.max(0, gaps[first]))) ** 2;
      for (let i = 0, from = near[first] * n; i < some.length; i++) {
        if (pairs[from + some[i]] > within) continue;
        const gap = squaredGap(grid.rows, cell, rows, some[i], d);
        if (gap >= least) continue;
        least = gap;
        last = some[i];
      }
      if (least < reach) found[cell] = least;
    }
    return found;
  }
}
