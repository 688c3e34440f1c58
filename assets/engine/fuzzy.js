// FCM, GK, FCMFP and GKFP on one set of points: whole fits, and quick ones from a nearby result.
import { composed, eigen, product, range, sum } from "./algebra.js";
import { alternate, finished, prototypeAt } from "./alternation.js";
import { extend, STEP_TOL, settle } from "./annealing.js";
import { Points } from "./points.js";
import { bestFcm, drawnStart, inOrder, ROUGH_TOL } from "./starts.js";
import { Labels } from "./supervision.js";

/** @import { Effort, Inputs, Prototype, Rule, Stage, Vector, Work } from "./types.js" */
/** @typedef {{ count: number, rule: Rule, labelWeight: number, effort: Effort }} Task */

const BRIEF = { starts: 3, maxIter: 12, tol: ROUGH_TOL };
const [FOLLOWING_ITER, FOLLOWING_TOL] = [2, 1e-3];
// In more features, evening out the spread of the whole set mostly magnifies its noise.
const MOST_FEATURES_EVENED = 3;
const CLEAR_GAIN = 0.9;
// From one ζ of the path to the next, with room for rounding.
const A_STEP = 1.3;

export class FuzzyFits {
  /** @type {Map<number, Prototype[][]>} */
  starts = new Map();
  /** The latest plain FCM, and the latest ζ path. */
  round = { key: "", prototypes: /** @type {Prototype[]} */ ([]) };
  path = { key: "", stages: /** @type {Stage[]} */ ([]) };
  /** @type {Labels | undefined} */
  labels;
  suggested = { m: 0, start: /** @type {Prototype[]} */ ([]) };

  /**
   * @param {Points} points
   * @param {Pick<Inputs, "draws" | "sampleCodes" | "spread">} inputs
   */
  constructor(points, { draws, sampleCodes: codes, spread }) {
    this.points = points;
    this.draws = draws;
    this.codes = codes;
    this.labelled = codes.some((code) => code >= 0);
    this.spread = spread;
  }

  /**
   * What Python's estimator does, from the same starts.
   * @param {Task} task
   * @returns {Work<Prototype[]>}
   */
  *whole(task) {
    const { rule, labelWeight, effort } = task;
    let found;
    if (rule.focus) found = yield* this.annealed(task);
    else if (rule.maxRatio) found = yield* this.shaped(task);
    else found = yield* this.plain(task, effort.tol);
    const labels = this.steering(labelWeight);
    if (!labels) return found;
    const { prototypes, owners } = labels.oneForEachLabel(found, Boolean(rule.focus));
    const pulling = labels.pulling(prototypes, labelWeight, owners);
    return (yield* alternate(pulling, prototypes, rule, effort.maxIter, effort.tol)).prototypes;
  }

  /** Where `whole` would leave the ζ path, if the path is known that far. @param {Task} task */
  stageOf(task) {
    const [{ key, stages }, { zeta = 0 }] = [this.path, task.rule];
    if (key !== pathKey(task)) return undefined;
    const stage = stageBelow(stages, zeta);
    const isLast = stage === stages[stages.length - 1] && stage.prototypes.length > 1;
    return isLast && zeta > A_STEP * stage.zeta ? undefined : stage;
  }

  /**
   * On a sample, the seed draws other starts than it does in Python, so its result is one of them.
   * @param {Vector[]} centres @param {number} m
   */
  suggest(centres, m) {
    this.suggested = { m, start: centres.map(prototypeAt) };
    this.round.key = this.path.key = "";
  }

  /**
   * A few iterations on from the result of similar settings, or else from one start.
   * @param {Task} task
   * @param {Prototype[] | undefined} near
   */
  following({ count, rule, labelWeight }, near) {
    const { points, draws } = this;
    const start =
      near ?? finished(bestFcm(points, [drawnStart(points, count, draws, 0)], rule.m, BRIEF));
    const pulling = this.steering(labelWeight)?.pulling(start, labelWeight);
    const run = alternate(pulling ?? points, start, rule, FOLLOWING_ITER, FOLLOWING_TOL);
    const { prototypes } = finished(run);
    // GK's volumes belong to clusters by their numbers, and steering renumbers nothing.
    return pulling || (rule.maxRatio && !rule.focus) ? prototypes : inOrder(prototypes);
  }

  /** @param {number} labelWeight */
  steering(labelWeight) {
    if (!labelWeight || !this.labelled) return null;
    this.labels ??= new Labels(this.points, this.codes);
    return this.labels;
  }

  /** @param {Task} task @param {number} tol @returns {Work<Prototype[]>} */
  *plain({ count, rule: { m }, effort }, tol) {
    const key = String([count, m, effort.starts, tol]);
    if (key === this.round.key) return this.round.prototypes;
    const starts = this.starts.get(count) ?? [];
    this.starts.set(count, starts);
    while (starts.length < effort.starts) {
      starts.push(drawnStart(this.points, count, this.draws, starts.length));
      yield;
    }
    let tried = starts.slice(0, effort.starts);
    const { start, m: suggestedM } = this.suggested;
    if (start.length === count) tried = m === suggestedM ? [start] : [start, tried[0]];
    this.round = { key, prototypes: yield* bestFcm(this.points, tried, m, { ...effort, tol }) };
    return this.round.prototypes;
  }

  /** @param {Task} task @returns {Work<Prototype[]>} */
  *shaped(task) {
    const [{ points }, { rule, effort }] = [this, task];
    let start = yield* this.plain(task, Math.max(effort.tol, ROUGH_TOL));
    const evened = points.d > 1 && points.d <= MOST_FEATURES_EVENED && (yield* this.evened(task));
    if (evened) {
      const even = { ...rule, volumes: null };
      const fromRound = yield* alternate(points, start, even, BRIEF.maxIter, BRIEF.tol);
      const fromEvened = yield* alternate(points, evened, even, BRIEF.maxIter, BRIEF.tol);
      if (fromEvened.objective < CLEAR_GAIN * fromRound.objective) start = evened;
    }
    return (yield* alternate(points, start, rule, effort.maxIter, effort.tol)).prototypes;
  }

  /**
   * A start from FCM on whitened data, which parts thin clusters that lie side by side.
   * @param {Task} task
   * @returns {Work<Prototype[] | null>}
   */
  *evened({ count, rule }) {
    const { d, rows, weights } = this.points;
    const { values, axes } = eigen(covarianceOf(this.points), d);
    const narrowest = Math.max(...values) / (rule.maxRatio ?? 1);
    if (!(narrowest > 0)) return null;
    const radii = values.map((each) => Math.sqrt(Math.max(each, narrowest)));
    const whitening = composed(
      axes,
      radii.map((each) => 1 / each),
    );
    const white = new Points(product(rows, whitening, d), d, weights);
    const starts = range(BRIEF.starts).map((each) => drawnStart(white, count, this.draws, each));
    const found = yield* bestFcm(white, starts, rule.m, BRIEF);
    const back = composed(axes, radii);
    return inOrder(
      found.map(({ centre }) => ({ ...prototypeAt(product(centre, back, d)), whitening })),
    );
  }

  /** @param {Task} task @returns {Work<Prototype[]>} */
  *annealed(task) {
    const [{ points }, { rule, effort }] = [this, task];
    if (this.path.key !== pathKey(task)) {
      const prototypes = yield* this.plain(task, Math.max(effort.tol, STEP_TOL));
      this.path = { key: pathKey(task), stages: [{ zeta: 0, prototypes }] };
    }
    const { stages } = this.path;
    yield* extend(points, stages, rule, this.spread);
    const { prototypes } = stageBelow(stages, rule.zeta ?? 0);
    if (rule.zeta)
      return inOrder(yield* settle(points, prototypes, rule, effort.maxIter, effort.tol));
    return inOrder(
      (yield* alternate(points, prototypes, rule, effort.maxIter, effort.tol)).prototypes,
    );
  }
}

/** @param {Stage[]} stages @param {number} zeta */
const stageBelow = (stages, zeta) => stages.findLast((each) => each.zeta < zeta) ?? stages[0];

/** @param {Task} task */
const pathKey = ({ count, rule }) =>
  String([count, rule.m, rule.height, rule.maxRatio, rule.focus]);

/** @param {Points} points */
function covarianceOf({ d, n, rows, weights }) {
  const total = sum(weights);
  const mean = product(weights, rows, n).map((each) => each / total);
  /** @param {number} i @param {number} k */
  const gap = (i, k) => rows[i * d + k] - mean[k];
  return new Float64Array(d * d).map(
    (_, at) => sum(weights.map((w, i) => w * gap(i, at % d) * gap(i, Math.floor(at / d)))) / total,
  );
}
