// The engine's values. Those from Python are made in bearing_core/api/tune/engine_inputs.py.

export type Vector = Float64Array;
export type Place = [number, number];

/** `centre` is the weighted mean; `position` and `height` are where the pull holds it. */
export interface Prototype {
  centre: Vector;
  position: Vector;
  height: number;
  /** A GK distance is ‖(x − v) · whitening‖². Both matrices are d by d. */
  whitening?: Vector;
  covariance?: Vector;
}

/** What is minimised. With no `maxRatio` clusters are round; with no `zeta` nothing pulls. */
export interface Rule {
  m: number;
  zeta?: number;
  focus?: Vector;
  height?: number;
  maxRatio?: number;
  volumes?: number[] | null;
}

export interface Run {
  prototypes: Prototype[];
  objective: number;
  iterations: number;
}

export interface Stage {
  zeta: number;
  prototypes: Prototype[];
}

/** Work that pauses after each iteration, so that it can be spread over several frames. */
export type Work<Result> = Generator<void, Result, void>;

/** An algorithm's parameters under their Python names, and the weight of the labels. */
export interface Values {
  n_clusters?: number;
  max_clusters?: number;
  m?: number;
  max_ratio?: number;
  volumes?: number[] | null;
  zeta?: number;
  height?: number;
  focal_point?: Place | "mean" | "maxima";
  epsilon?: number;
  nu?: number;
  label_weight?: number;
}

/** The Sammon map: its landmarks, and the multiquadric surface that leads back to the features. */
export interface Surface {
  landmarks: Vector;
  landmarkPoints: Vector;
  knots: Vector;
  /** A row of features for each knot, and then for 1, x and y. */
  coefficients: Vector;
  sharpness: number;
}

export interface PlaneInputs {
  nFeatures: number;
  bounds: number[];
  grid: number[];
  /** The typical distance of the map's points from their middle. */
  spread: number;
  /** null where the plane is the features themselves. */
  surface: Surface | null;
}

/** What is sent once for a set of windows. */
export interface Inputs {
  id: string;
  plane: PlaneInputs;
  /** The sampled windows, a row each. */
  features: Vector;
  weights: Vector;
  sampleCodes: Int32Array;
  /** For each window, its row of the sample, or else the nearest one. */
  standIns: Int32Array;
  classCodes: Int32Array;
  nClasses: number;
  /** The rows of the sample on which the silhouette is scored. */
  scored: Int32Array;
  /** The seed's first uniform numbers, from which the starts are drawn. */
  draws: Vector;
  spread: number;
  presets: Record<"mean" | "maxima", { focus: Vector; place: Place }>;
}

export interface Effort {
  starts: number;
  maxIter: number;
  tol: number;
}

/** A result from Python, from which drafts go on. */
export interface Model {
  /** The id of its `Inputs`. */
  inputs: string;
  algorithm: string;
  values: Values;
  /** The rms distance of the windows from their mean. */
  spread: number;
  /** The centres before any pull. This and the next two are null under FN-DBSCAN. */
  unpulled: Vector[] | null;
  effort: Effort | null;
  prototypes: Prototype[] | null;
}

/** Each window's cluster, and each cluster's palette slot. */
export interface Colouring {
  labels: ArrayLike<number>;
  slots: number[];
}

/** The lines of one level: line i is the points from `offsets[i]` up to `offsets[i + 1]`. */
export interface Contour {
  points: Float32Array;
  offsets: number[];
}

/** As `picture_of` gives it. */
export interface Picture extends Colouring {
  labels: Int32Array;
  sizes: number[];
  centres: number[][];
  alone: number | null;
  meaning: string;
  field: Uint8Array;
  levels: number[];
  contours: Contour[];
  ellipses: Float32Array[];
  observer: { place: number[]; risen: number[] } | null;
  density: { radius: number; core: Uint8Array } | null;
}

export interface Agreement {
  ari: number;
  counts: number[][];
  recall: number[];
}

export interface Draft {
  values: Values;
  /** Whether it comes from the whole fit, with all its starts, and not from a nearby one. */
  complete: boolean;
  picture: Picture;
  /** Pairs of a slot and the one that most of its windows wear in the settled result. */
  origins: number[][];
  agreement: Agreement | null;
}

export type SlowScores = Record<"silhouette" | "top", number | null>;

/** What the page sends to the worker. */
export interface Order {
  inputs?: Inputs;
  settled?: { model: Model; colouring: Colouring };
  draft?: { ticket: number; values: Values; alone: number | null };
  window?: number;
}

/** A fit of the sample, as pictures need it. */
export interface Partition {
  labels: Int32Array;
  centres: Vector[];
  /** What contours show on the grid: for one cluster, or for the best at each place. */
  field(cluster: number | null): Float32Array;
  /** One row's membership in each cluster. */
  memberships(row: number): number[];
  meanTop: (() => number) | null;
  prototypes: Prototype[] | null;
  density: { radius: number; core: Uint8Array } | null;
}
