// What the server sends to a lesson, as far as its drafts read it.
import type { Drafter } from "../engine/drafter.js";
import type { Inputs, Model, Partition, Picture, Values } from "../engine/types.js";
import type { Cut } from "../live/tree-types.js";
import type { Palette } from "../live/types.js";

export type Look = Record<string, unknown>;
export type Mark = { kind: string; look: Look } & Record<string, unknown>;
/** A number as a formula shows it, and its meaning in words if that changes with it. */
export type Readouts = Record<string, { text: string; words?: string }>;
export type Settings = Values & { probe: number[]; point: number; starts: number[]; step: number };

/** The clusters at one count of a lesson's tree, and whether each shifts in subsets. */
export interface TreeRow extends Cut {
  /** Whether these are the clusters on show. */
  present: boolean;
  colours: string[];
  shifts: boolean[];
}

export interface Panel {
  note: string;
  bounds: number[];
  marks: Mark[];
  handles: { name: string; at: number[] }[];
  parts: {
    scene: { palette: Palette; points: Float32Array };
    picture?: Picture;
    stars?: Mark[];
    engine?: { inputs: Inputs; model: Model };
    /** The partition by k-means, where a lesson compares with it. */
    kmeans?: Int32Array;
    lastStep?: number;
  };
}

export interface Answer {
  draft?: boolean;
  values: Record<string, unknown>;
  /** Rows of columns of panels. */
  rows: Panel[][][];
  formulas: string[];
  readings: { key: string; text: string; words: string }[];
  steps: number | null;
  notice: string;
  drafting: {
    exhibit: "clusters" | "sandbox";
    /** The controls whose changes the engine can draw. */
    local: string[];
    /** Also those that the lesson hides. */
    values: Settings;
    extras: string[];
    scoreWords: Record<"ari" | "top", [number, string][]>;
  } | null;
}

/** One algorithm's draft. Its `panel` is a copy, to be drawn on. */
export interface Result {
  drafter: Drafter;
  partition: Partition;
  picture: Picture;
  panel: Panel;
  readouts: Readouts;
}
