// The alternating optimisation behind FCM, GK and their focal-point forms, as in alternation.py.
import { addProduct, composed, dot, eigen, inverse, minus, product, sum } from "./algebra.js";
import { toPulls } from "./memberships.js";

/** @import { Points } from "./points.js" */
/** @import { Prototype, Rule, Run, Vector, Work } from "./types.js" */
/** @typedef {Points & { barred?: Uint8Array }} Barred 1 where a point may not join a cluster. */

// In the data's typical radii: steps shorter than this are extrapolated.
const SLOW_SHIFT = 5e-3;
// What a change of shape counts for in that extrapolation, beside a change of place.
const SHAPE_WEIGHT = 0.1;
const DEPTH = 6;
const LONGEST_STRIDE = 64;
const ROUNDING = 1e-6;

/** @param {Vector} centre @returns {Prototype} */
export const prototypeAt = (centre) => ({ centre, position: centre, height: 0 });

/**
 * Does all of some work at once.
 * @template Result
 * @param {Work<Result>} work
 */
export function finished(work) {
  for (;;) {
    const state = work.next();
    if (state.done) return state.value;
  }
}

/**
 * One iteration's new prototypes, with the objective of those that it started from.
 * @param {Barred} points
 * @param {Prototype[]} prototypes
 * @param {Rule} rule
 */
export function step(points, prototypes, rule) {
  const [c, shaped, { barred }] = [prototypes.length, Boolean(rule.maxRatio), points];
  const width = points.width(shaped);
  const used = shaped ? width : width - 1;
  const sums = new Float64Array(used * c);
  let objective = 0;
  points.eachBlock(prototypes, (block, first, count) => {
    if (barred) {
      const far = 1e40 * points.scale ** 2;
      for (let at = 0; at < count * c; at++) if (barred[first * c + at]) block[at] = far;
    }
    objective += toPulls(block, c, points, first, count, rule.m);
    addProduct(sums, points.terms(first, shaped), [1, width], block, [1, c], [used, c, count]);
  });
  const { zeta, focus, height = 0 } = rule;
  const moved = prototypes.map((previous, j) => {
    if (zeta && focus) {
      const gap = minus(previous.position, focus);
      objective += zeta * (dot(gap, gap) + (previous.height - height) ** 2);
    }
    const own = new Float64Array(used).map((_, term) => sums[term * c + j]);
    return updated(points, previous, own, rule, rule.volumes?.[j] ?? 1);
  });
  return { moved, objective };
}

/**
 * @param {Points} points
 * @param {Prototype} previous
 * @param {Vector} sums Σ w uᵐ times each of the points' terms.
 * @param {Rule} rule
 * @param {number} volume
 * @returns {Prototype}
 */
function updated({ d, origin, scale }, previous, sums, rule, volume) {
  const { zeta = 0, focus, maxRatio } = rule;
  const mass = Math.max(sums[d], 1e-300);
  const mean = origin.map((_, k) => sums[k] / mass);
  const centre = mean.map((each, k) => each + origin[k]);
  const risen = zeta / (mass + zeta);
  const toward = minus(focus ?? centre, centre);
  const height = risen * (rule.height ?? 0);
  if (!maxRatio) return { centre, position: centre.map((x, k) => x + risen * toward[k]), height };

  // Under a pull the scatter is about the prototype.
  const offset = minus(centre, zeta ? previous.position : centre);
  const scatter = new Float64Array(d * d);
  for (let k = 0, term = d + 1; k < d; k++) {
    for (let l = k; l < d; l++) {
      scatter[k * d + l] = sums[term++] / mass - mean[k] * mean[l] + offset[k] * offset[l];
      scatter[l * d + k] = scatter[k * d + l];
    }
  }
  const { values, axes } = eigen(scatter, d);
  const narrowest = Math.max(...values, 1e-12 * scale ** 2) / maxRatio;
  const spreads = values.map((each) => Math.max(each, narrowest));
  const size = Math.exp((Math.log(volume) + sum(spreads.map(Math.log))) / d);
  const metric = spreads.map((each) => size / each);
  // (s M + ζ I)⁻¹ is diagonal along the cluster's own axes.
  const along = product(axes, toward, d).map((x, k) => (x * zeta) / (mass * metric[k] + zeta));
  return {
    centre,
    position: zeta ? product(along, axes, d).map((x, k) => x + centre[k]) : centre,
    height,
    whitening: composed(axes, metric.map(Math.sqrt)),
    covariance: composed(axes, spreads),
  };
}

/** The furthest that any coordinate moves. @param {Prototype[]} from @param {Prototype[]} to */
export function shiftOf(from, to) {
  const each = from.map(({ position, height }, j) =>
    Math.max(...minus(position, to[j].position).map(Math.abs), Math.abs(height - to[j].height)),
  );
  return Math.max(...each);
}

/**
 * Iterates until no prototype moves by `tol` times the data's typical radius.
 * @param {Barred} points
 * @param {Prototype[]} start
 * @param {Rule} rule
 * @param {number} maxIter
 * @param {number} tol
 * @returns {Work<Run>}
 */
export function* alternate(points, start, rule, maxIter, tol) {
  const { scale } = points;
  let run = { prototypes: start, objective: Infinity, iterations: 0 };
  let [tried, lastShift, anderson] = [start, Infinity, new Anderson()];
  for (let iterations = 1; iterations <= maxIter; iterations++) {
    const { moved, objective } = step(points, tried, rule);
    yield;
    const shift = shiftOf(tried, moved) / scale;
    // GK's objective may rise while its bound is at work, so there the shift is the judge.
    const worse = rule.maxRatio
      ? shift > 2 * lastShift
      : objective > run.objective * (1 + ROUNDING);
    if (tried !== run.prototypes && worse) {
      [run, tried, anderson] = [{ ...run, iterations }, run.prototypes, new Anderson()];
      continue;
    }
    run = { prototypes: moved, objective, iterations };
    // The first step has not tried the shapes that it found, however little it moved.
    const shaped = !rule.maxRatio || tried[0].covariance;
    if (shaped && shift < tol) break;
    const slow = shaped && shift < SLOW_SHIFT;
    const guess = slow && anderson.guess(packed(tried, scale), packed(moved, scale));
    [tried, lastShift] = [guess ? unpacked(guess, moved, scale) : moved, shift];
  }
  return run;
}

/**
 * All that distances depend on, as one vector with no unit.
 * @param {Prototype[]} prototypes @param {number} scale
 */
function packed(prototypes, scale) {
  const each = prototypes.flatMap(({ position, height, whitening }) => [
    ...position.map((x) => x / scale),
    height / scale,
    ...(whitening?.map((x) => x * SHAPE_WEIGHT) ?? []),
  ]);
  return Float64Array.from(each);
}

/** @param {Vector} vector @param {Prototype[]} like @param {number} scale */
function unpacked(vector, like, scale) {
  const [size, d] = [vector.length / like.length, like[0].centre.length];
  return like.map((prototype, j) => {
    const own = vector.slice(j * size, (j + 1) * size);
    return {
      ...prototype,
      position: own.slice(0, d).map((x) => x * scale),
      height: own[d] * scale,
      whitening: prototype.whitening && own.slice(d + 1).map((x) => x / SHAPE_WEIGHT),
    };
  });
}

/** Anderson acceleration of x ← g(x), as in acceleration.py. */
class Anderson {
  /** @type {{ image: Vector, residual: Vector }[]} */
  earlier = [];
  stride = 1;

  /** What to try after `image` = g(x), if enough steps are known. @param {Vector} x @param {Vector} image */
  guess(x, image) {
    const [residual, { earlier }] = [minus(image, x), this];
    this.earlier = [...earlier.slice(2 - DEPTH), { image, residual }];
    if (!earlier.length) return null;
    const changes = earlier.map((each) => minus(residual, each.residual));
    const gram = changes.flatMap((a) => changes.map((b) => dot(a, b) * (a === b ? 1 + 1e-8 : 1)));
    const leaning = Float64Array.from(changes, (each) => dot(each, residual));
    const mix = product(inverse(Float64Array.from(gram), earlier.length), leaning, earlier.length);
    const guess = image.map(
      (at, k) =>
        at - mix.reduce((total, share, i) => total + share * (at - earlier[i].image[k]), 0),
    );
    if (dot(minus(guess, x), residual) > 0) return guess;
    this.stride = Math.min(2 * this.stride, LONGEST_STRIDE);
    return x.map((each, k) => each + this.stride * residual[k]);
  }
}
