// Labelled rows draw their label's clusters towards them, as in supervision.py.
import { argmax, argmin, bestPairing, range, sum } from "./algebra.js";
import { Points } from "./points.js";

/** @import { Prototype } from "./types.js" */

// A label has a claim to a cluster that holds this share of it, or of which it makes this share.
const CLAIM = 0.25;

export class Labels {
  /** @param {Points} points @param {Int32Array} codes -1 for no label. */
  constructor(points, codes) {
    const { d, n, weights } = points;
    this.points = points;
    this.rows = range(n).filter((row) => codes[row] >= 0 && weights[row] > 0);
    const present = [...new Set(this.rows.map((row) => codes[row]))].sort((a, b) => a - b);
    this.codes = this.rows.map((row) => present.indexOf(codes[row]));
    this.totals = present.map(() => 0);
    // Each labelled row enters the objective a second time.
    const twice = new Float64Array((n + this.rows.length) * d);
    twice.set(points.rows);
    for (const [i, row] of this.rows.entries()) {
      twice.set(points.row(row), (n + i) * d);
      this.totals[this.codes[i]] += weights[row];
    }
    this.twice = new Points(twice, d);
  }

  /**
   * The points to alternate on, where each second copy may join only its label's clusters.
   * @param {Prototype[]} prototypes
   * @param {number} labelWeight
   * @param {number[]} [firstOwners]
   */
  pulling(prototypes, labelWeight, firstOwners) {
    const [{ n, weights }, c] = [this.points, prototypes.length];
    const { masses, sizes } = this.masses(prototypes);
    // One state may fill several clusters, at several loads for example.
    const owners = (firstOwners ?? this.firstOwners(masses)).map((owner, j) => {
      const claimed = masses.map((row, label) =>
        row[j] >= CLAIM * Math.min(this.totals[label], sizes[j]) ? row[j] : 0,
      );
      return owner < 0 && claimed.some(Boolean) ? argmax(claimed) : owner;
    });
    const pulls = new Float64Array(this.twice.n);
    const barred = new Uint8Array(this.twice.n * c);
    const unit = (labelWeight * sum(weights)) / c;
    pulls.set(weights);
    for (const [i, code] of this.codes.entries()) {
      for (let j = 0; j < c; j++) {
        if (owners[j] === code) pulls[n + i] += (unit * weights[this.rows[i]]) / this.totals[code];
        else barred[(n + i) * c + j] = 1;
      }
    }
    return Object.assign(/** @type {Points} */ (Object.create(this.twice)), {
      weights: pulls,
      barred,
    });
  }

  /**
   * Prototypes with one for every label, as far as they go round, and the label of each.
   * @param {Prototype[]} start
   * @param {boolean} mayGrow Otherwise a label takes the prototype that is missed least.
   */
  oneForEachLabel(start, mayGrow) {
    const prototypes = [...start];
    const { masses } = this.masses(start);
    const owners = this.firstOwners(masses);
    for (const label of range(masses.length).filter((each) => !owners.includes(each))) {
      if (!mayGrow && !owners.includes(-1)) break;
      const place = mayGrow
        ? prototypes.length
        : argmin(this.losses(prototypes).map((loss, j) => (owners[j] < 0 ? loss : Infinity)));
      const centre = this.meanOf(label);
      prototypes[place] = { ...prototypes[argmax(masses[label])], centre, position: centre };
      owners[place] = label;
    }
    return { prototypes, owners };
  }

  /** The weight of each label (row) in each cluster (column). @param {Prototype[]} prototypes */
  masses(prototypes) {
    const [nearest, { weights }] = [this.points.nearest(prototypes), this.points];
    const masses = this.totals.map(() => prototypes.map(() => 0));
    const sizes = prototypes.map(() => 0);
    for (const [i, row] of this.rows.entries()) masses[this.codes[i]][nearest[row]] += weights[row];
    for (let row = 0; row < nearest.length; row++) sizes[nearest[row]] += weights[row];
    return { masses, sizes };
  }

  /** Each cluster's label or -1, with at most one cluster to a label. @param {number[][]} masses */
  firstOwners(masses) {
    const heaviest = Math.max(...masses.flat());
    const gains = masses.map((row, label) => {
      const least = Math.min(CLAIM * this.totals[label], Math.max(...row));
      // Of two labels that lie wholly in one cluster, the heavier keeps it.
      return row.map((mass) =>
        mass < least ? 0 : mass / this.totals[label] + (0.1 * mass) / heaviest,
      );
    });
    const clusters = bestPairing(gains);
    return masses[0].map((_, j) => (gains[clusters.indexOf(j)]?.[j] ? clusters.indexOf(j) : -1));
  }

  /** How much farther its rows would have to go, without each. @param {Prototype[]} prototypes */
  losses(prototypes) {
    const [c, distances] = [prototypes.length, this.points.distances(prototypes)];
    const losses = prototypes.map(() => 0);
    for (const [row, weight] of this.points.weights.entries()) {
      const own = distances.subarray(row * c, (row + 1) * c);
      const best = argmin(own);
      const [first, second] = own.sort();
      losses[best] += weight * (second - first);
    }
    return losses;
  }

  /** @param {number} label */
  meanOf(label) {
    const { d, rows, weights } = this.points;
    const own = this.rows.filter((_, i) => this.codes[i] === label);
    return new Float64Array(d).map(
      (_, k) => sum(own.map((row) => weights[row] * rows[row * d + k])) / this.totals[label],
    );
  }
}
