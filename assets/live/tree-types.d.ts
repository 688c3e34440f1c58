// What the server sends about the cluster tree.

export type Mark = "holds" | "shifts" | "untested";

export interface Fork {
  /** Two clusters of one cut, the larger first. */
  sides: [number, number];
  /** A sentence up to its last word, and which of the sides that is. */
  differences: [string, number][];
  doubt: string;
}

/** The clusters at one count. */
export interface Cut {
  /** Of the main parameter. */
  value: number;
  slots: number[];
  names: (string | null)[];
  shares: number[];
  /** The share of all windows that each cluster has from each cluster of the cut above. */
  flows: number[][] | null;
  forks: Fork[];
  /** Of every `stride`th window. */
  labels: Int8Array;
  /** null until it has been tested. */
  marks: (Mark | null)[] | null;
}

export interface Tree {
  /** The parameter that sets the number of clusters. */
  main: string;
  levels: number[];
  stride: number;
  cuts: Cut[];
  error?: string;
}

/** A cluster, or the two sides of a fork, in the cut `row`. */
export interface Target {
  row: number;
  clusters: number[];
  fork?: Fork;
  x: number;
  y: number;
}
