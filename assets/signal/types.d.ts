// What the Signal page holds, and what `bearing_core/api/signal` sends it.
import type { Chart, Numbers, Range } from "../shared/types.js";

/** All that the address holds. Frequencies are in hertz on any axis, and null leaves the choice to the page. */
export type View = {
  recording: string | null;
  channel: string | null;
  time: Range | null;
  range: Range | null;
  envelope: Range | null;
  band: Range | null;
  whiten: "on" | "off" | null;
  axis: "hz" | "orders" | "cpm";
  scale: "linear" | "db";
  quantity: "acceleration" | "velocity";
  taper: "hann" | "flat-top" | "rectangular";
  versus: string | null;
  /** The harmonic cursor's fundamental and its sidebands' spacing. 0 is none. */
  cursor: number | null;
  sidebands: number | null;
};

/** A frequency to mark: `order` times the shaft's speed, or a fixed `hz`. Sidebands lie `spacing` orders apart. */
export type Known = {
  name: string;
  help: string;
  colour: string;
  order: number | null;
  hz: number | null;
  spacing: number;
};

export type About = {
  /** What requests and links call it. */
  id: string;
  name: string;
  label: string | null;
  simulated: boolean;
  channels: { name: string; integrable: boolean }[];
  fs: number | null;
  /** In seconds, or in samples while the rate is not known. */
  duration: number;
  long: boolean;
  rpm: number | null;
  corrected: boolean;
  known: Known[];
  /** A sentence, if the bearing's marks are only estimates. */
  estimated: string | null;
  /** Of the window on the map that was asked for. */
  window: { time: Range; cluster: string; colour: string } | null;
};

export type Evidence = {
  name: string;
  channel: string;
  band: Range;
  whitened: boolean;
  span: Range | null;
  /** 0 where nothing was named. */
  hz: number;
  sidebands: number;
};

/** `x` counts from `start`, so that single precision holds at any zoom. */
export type Curve = { start: number; x: Numbers; y: Numbers };

export type Verdict = {
  /** Null while the diagnosis is withheld. */
  name: string | null;
  reading: string;
  evidence: Evidence[];
  /** As measured from the signal or a tachometer. */
  rpm: number | null;
  checks: { name: string; advice: string }[];
  profile: Curve | null;
};

export type Waveform = { curve: Curve; unit: string; note: string };
export type Versus = { name: string; curve: Curve; difference: Curve };
export type Spectrum = Waveform & {
  resolution: number;
  /** The shaft's speed in this stretch, over its mean. */
  pace: number;
  span: Range;
  versus: Versus | null;
  versusProblem: string;
};
export type Spectrogram = {
  shades: Uint8Array;
  shape: [number, number];
  time: Range;
  range: Range;
  note: string;
};
export type Kurtogram = { levels: number[][] };
export type Sound = {
  samples: Float32Array<ArrayBuffer>;
  rate: number;
  time: Range;
  gain: number | null;
  last: boolean;
};
/** Each recording's id and name. */
export type Choices = { recordings: [string, string][] };
export type Groups = { groups: [string, string][] };
export type Failure = { error?: string; abandoned?: boolean };

export type Answers = {
  about: About;
  choices: Choices;
  groups: Groups;
  verdict: Verdict;
  waveform: Waveform;
  spectrum: Spectrum;
  envelope: Spectrum;
  spectrogram: Spectrogram;
  kurtogram: Kurtogram;
};
export type Feed = keyof Answers;
type Actions = Answers & {
  sound: Sound;
  speed: object;
  report: object;
};
export type Ask = <Action extends keyof Actions>(
  action: Action,
  request: object,
) => Promise<Actions[Action] & Failure>;

/** A chart with what stands around it. `peaks` is the trace that the pointer and the cursor snap to. */
export type Picture = Chart & {
  note: string;
  keys?: [string, string][];
  peaks?: { x: Numbers; y: Numbers };
};
