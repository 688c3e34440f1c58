// What the server sends to the Tune page, as far as its typed modules read it.

import type { Model, Picture } from "../engine/types.js";

export interface Palette {
  colours: string[];
  shapes: string[];
  neutral: string;
  ramp: string[];
}

export interface Scene {
  id: string;
  /** The same for as long as the windows and their places are. */
  layout: string;
  points: Float32Array;
  classes: string[];
  classCodes: Int32Array;
  fileCodes: Int32Array;
  /** Windows of recordings, or a table's rows of groups. Independent rows are their own groups. */
  nouns: { point: string; group: string };
  /** 1 for the windows that are drawn as labelled. */
  labelled: Uint8Array;
  palette: Palette;
}

export interface Labelling {
  /** null where the algorithm cannot be steered. */
  weight: number | null;
  /** Only a settled result has these. */
  summary?: string;
  /** null once every recording has a label. */
  next?: { file: string; why: string; row: number } | null;
}

export interface Naming {
  /** Stands for the partition that these clusters belong to. */
  view: string;
  revision: number;
  clusters: { slot: number; own: string; offered: string }[];
  palette: Palette;
}

export interface Frame {
  draft: boolean;
  picture: { labels: Int32Array };
  labelling: Labelling;
}

export interface Score {
  name: string;
  value: number | string | null;
  reading: string;
  /** For a score that drafts compute: its words, with the least value that earns them. */
  live: { key: string; steps: [number, string][]; undefinedAs: string } | null;
}

/** A picture with all that goes around it, from the server or from the engine. */
export interface Answer {
  draft: boolean;
  revision: number;
  picture: Picture;
  labelling: Labelling;
  controls: { parameters: { name: string; value: unknown }[]; reason: string; canUndo: boolean };
  scores: {
    tiles: Score[];
    others: Score[];
    counts: number[][] | null;
    mostTabulated: number;
    recall: number[] | null;
    notices: string[];
    drawnRight: number | null;
    /** Whether a draft's slower scores have just been computed. */
    rescored?: boolean;
  };
  /** A settled result has one where the engine can go on from it. */
  model?: Model | null;
  origins?: number[][];
  /** Only if it is not the one that the request named. */
  scene?: Scene;
}

export interface Reply extends Partial<Answer> {
  error?: string;
  unreachable?: boolean;
  abandoned?: boolean;
  /** Another tab has changed the project, so this one's change was refused. */
  behind?: boolean;
}

export interface Request {
  command?: string;
  value?: unknown;
  values?: Record<string, unknown> | null;
  begins?: boolean;
  draft?: boolean;
}

export interface Listener {
  frame(answer: Answer, scene: Scene | undefined): void;
  settled(answer: Answer): void;
  stale(): void;
  busy(activity: [string, number, number] | null): void;
  error(words: string): void;
  offline(on: boolean): void;
}

export interface Session {
  moving: Set<string>;
  move(values: Record<string, number | number[]>): void;
  set(values: Record<string, number>): void;
  release(): void;
  command(command: string, value?: unknown): void;
  /** null if the settings have moved on since. */
  // biome-ignore lint/suspicious/noExplicitAny: each action has an answer of its own
  askSettled(action: string, request?: object): Promise<any>;
}
