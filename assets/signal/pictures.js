// From the model to a chart for each panel. Null means that its answer has not come.
import { el } from "../live/dom.js";
import { rampAt } from "../live/palette.js";
import { family, peaksAt } from "./peaks.js";

/** @import { Axis, Dots, Mark, Numbers, Patch, Range, Theme, Trace } from "../shared/types.js" */
/** @import { Model } from "./model.js" */
/** @import { Curve, Picture, Spectrogram, Spectrum } from "./types.js" */

const [BLUE, WARM] = ["#2E7FD1", "#D98A00"];
const LIGHT_RAMP = ["#FFFFFF", "#DCEAF6", "#8CC0E0", "#2E7FD1", "#27358C", "#14163A"];
const DARK_RAMP = ["#0F141C", "#1E2A66", "#2C64A8", "#2593A3", "#7CC45C", "#F7D84E"];
// With more of its harmonics in view, the cursor would only be a grid.
const MOST_HARMONICS = 30;
const FORMATS = Array.from(
  { length: 10 },
  (_, i) => new Intl.NumberFormat("en", { maximumSignificantDigits: i + 1 }),
);
// Until the user zooms in, a sound bearing's noise is not magnified into lines.
const LEAST_TOP_DEPTH = 0.15;
const DEEPEST_DB = 100;
// Gaussian noise alone reaches about this kurtosis in a narrow band, so it stays pale.
const LEAST_TOP_KURTOSIS = 2;

/** @param {Theme} theme */
const blueFor = (theme) => (theme.dark ? "#5AA5EE" : BLUE);
/** @param {Theme} theme */
const rampFor = (theme) => (theme.dark ? DARK_RAMP : LIGHT_RAMP);

/** @param {number} value @param {number} digits */
export const written = (value, digits = 4) => FORMATS[digits - 1].format(value).replace("-", "−");

/** @param {Model} model @param {Range} range @returns {Axis & { factor: number }} */
export function frequencyAxis(model, range) {
  const units = {
    hz: { title: "Hz", factor: 1 },
    orders: { title: "orders", factor: 1 / model.shaft },
    cpm: { title: "CPM", factor: 60 },
  };
  return { range, ...units[model.axis] };
}

/** @param {Model} model @returns {Axis} */
const timeAxis = (model) => ({
  range: model.span("time"),
  title: model.answers.about?.fs ? "s" : "samples",
});

/** @param {number} amplitude */
const decibels = (amplitude) => 20 * Math.log10(amplitude);

/** @param {Curve} curve @param {boolean} inDb */
const pointsOf = ({ start, x, y }, inDb = false) => ({
  x: Float64Array.from(x, (each) => start + each),
  y: inDb ? Float64Array.from(y, decibels) : y,
});

/** The finite values in view, in rising order. @param {{ x: Numbers, y: Numbers }[]} traces @param {Range} range */
function valuesIn(traces, [low, high]) {
  const inside = traces.flatMap(({ x, y }) =>
    Array.from(y).filter((value, i) => x[i] >= low && x[i] <= high && Number.isFinite(value)),
  );
  return Float64Array.from(inside).sort();
}

/** @param {Float64Array} sorted @param {number} least How far it reaches to each side. @returns {Range} */
function padded(sorted, least) {
  const [low, high] = [sorted.at(0) ?? 0, sorted.at(-1) ?? 0];
  const half = Math.max(0.54 * (high - low), least) || 1;
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}

/** @param {Model} model @param {Theme} theme @returns {Picture | null} */
export function waveform(model, theme) {
  const { waveform: answer, envelope } = model.answers;
  if (!answer) return null;
  const [x, points] = [timeAxis(model), pointsOf(answer.curve)];
  const part = envelope && envelope.span[1] - envelope.span[0] < 0.9 * (x.range[1] - x.range[0]);
  return {
    x,
    y: { range: padded(valuesIn([points], x.range), 0), title: answer.unit },
    patches: part ? [{ x: envelope.span, colour: WARM, opacity: 0.16 }] : [],
    traces: [{ ...points, colour: blueFor(theme) }],
    note: answer.note,
    keys: part ? [["the envelope’s stretch", WARM]] : [],
  };
}

/** @param {Model} model @param {Theme} theme @returns {Picture | null} */
export function speed(model, theme) {
  const profile = model.answers.verdict?.profile;
  if (!profile) return null;
  const points = pointsOf(profile);
  const sorted = valuesIn([points], [0, Number.POSITIVE_INFINITY]);
  return {
    x: timeAxis(model),
    y: { range: padded(sorted, 1), title: "rpm" },
    traces: [{ ...points, colour: blueFor(theme), width: 1.8 }],
    note: `${written(sorted[0])} to ${written(sorted[sorted.length - 1])} rpm`,
  };
}

/** The shaft's mark, then the bearing's and the user's. @param {Model} model @param {number} pace @returns {(Mark & { label: string })[]} */
export function knownMarks(model, pace = 1) {
  const shaft = (model.held ?? model.shaft) * pace;
  const marks = (model.answers.about?.known ?? []).map(({ name, colour, order, hz }) => ({
    at: hz ?? (order ?? 0) * shaft,
    label: name,
    colour,
  }));
  return [{ at: shaft, label: "1×", colour: "ink" }, ...marks].filter(({ at }) => at > 0);
}

/** @param {Model} model @param {Spectrum} answer @param {Range} range @param {Theme} theme @returns {Picture} */
function linesPicture(model, answer, range, theme) {
  const inDb = model.view.scale === "db";
  const own = pointsOf(answer.curve, inDb);
  const { versus, pace } = answer;
  /** @type {Trace[]} */
  const traces = [{ ...own, colour: blueFor(theme), base: inDb ? Number.NEGATIVE_INFINITY : 0 }];
  if (versus) traces.push({ ...pointsOf(versus.curve, inDb), colour: "ink", opacity: 0.6 });
  const sorted = valuesIn(traces, range);
  const top = sorted.at(-1) ?? 0;
  const floor = Math.max(
    top - DEEPEST_DB,
    Math.min(top - 20, sorted.at(Math.floor(sorted.length / 50)) ?? 0),
  );
  const width = range[1] - range[0];
  const cursor = cursorOn(
    pointsOf(answer.curve),
    model.cursor.hz * pace,
    model.cursor.sidebands * pace,
    range,
    answer.resolution,
  );
  // Marks that crowd into the first pixels would only hide the shaft's line.
  const known = knownMarks(model, pace).filter(({ at }) => at > width / 70);
  // Labels are placed in order: the shaft's, then those nearest the cursor.
  const rank = (/** @type {Mark} */ { at, label }) =>
    label === "1×" ? -1 : Math.abs(at - model.cursor.hz * pace);
  if (model.cursor.hz) known.sort((a, b) => rank(a) - rank(b));
  const crowded = known.every(({ at }) => at < width / 10);
  return {
    x: frequencyAxis(model, range),
    y: inDb
      ? {
          range: [floor, top + 0.18 * (top - floor)],
          title: answer.unit ? `dB re 1 ${answer.unit}` : "dB",
        }
      : { range: [0, 1.2 * top || 1], title: answer.unit },
    marks: [...known.filter(({ label }) => !crowded || label === "1×"), ...cursor.marks],
    traces,
    dots: inDb ? cursor.dots.map((dots) => ({ ...dots, y: dots.y.map(decibels) })) : cursor.dots,
    peaks: own,
    note: answer.versusProblem || answer.note,
    keys: versus ? [[versus.name, "ink"]] : [],
  };
}

/** @param {{ x: Numbers, y: Numbers }} points @param {number} hz @param {number} spacing @param {Range} range @param {number} resolution @returns {{ marks: Mark[], dots: Dots[] }} */
function cursorOn(points, hz, spacing, range, resolution) {
  const width = range[1] - range[0];
  if (hz < width / MOST_HARMONICS) return { marks: [], dots: [] };
  const { harmonics, sidebands } = family(hz, spacing > width / 200 ? spacing : 0, range);
  const reach = Math.max(resolution, width / 600);
  return {
    marks: harmonics.map((at) => ({ at, colour: WARM, dash: [], opacity: 0.4 })),
    dots: [
      { ...peaksAt(points, sidebands, reach), colour: WARM, shape: "diamond", radius: 2.8 },
      { ...peaksAt(points, harmonics, reach), colour: WARM, shape: "circle", radius: 4.2 },
    ],
  };
}

/** @param {Model} model @param {Theme} theme @returns {Picture | null} */
export function spectrum(model, theme) {
  const answer = model.answers.spectrum;
  return answer ? linesPicture(model, answer, model.span("range"), theme) : null;
}

/** Nothing until the diagnosis or the user has chosen a band. @param {Model} model @returns {Patch[]} */
export function bandOnSpectrum(model) {
  if (!model.answers.verdict && !model.view.band) return [];
  const [band, [low, high]] = [model.span("band"), model.span("range")];
  /** @type {Patch[]} */
  const edges = band
    .filter((at) => at > low && at < high)
    .map((at) => ({ x: [at, at], colour: WARM, edge: 1.2 }));
  // A tint over everything would tell nothing apart.
  return [{ x: band, colour: WARM, opacity: edges.length ? 0.09 : 0.03 }, ...edges];
}

/** @param {Model} model @param {Theme} theme @returns {Picture | null} */
export function envelope(model, theme) {
  const answer = model.answers.envelope;
  if (!answer) return null;
  const picture = linesPicture(model, answer, model.span("envelope"), theme);
  if (model.view.scale === "db") return { ...picture, y: { ...picture.y, title: "dB" } };
  const top = Math.max(picture.y.range[1], model.view.envelope ? 0 : LEAST_TOP_DEPTH);
  return { ...picture, y: { range: [0, top], title: "depth" } };
}

/** @param {"spectrum" | "envelope"} feed @returns {(model: Model, theme: Theme) => Picture | null} */
export const difference = (feed) => (model, theme) => {
  const versus = model.answers[feed]?.versus;
  if (!versus) return null;
  const [points, range] = [
    pointsOf(versus.difference),
    model.span(feed === "spectrum" ? "range" : "envelope"),
  ];
  const sorted = valuesIn([points], range);
  return {
    x: frequencyAxis(model, range),
    y: {
      range: [Math.min(-6, 1.1 * (sorted.at(0) ?? 0)), Math.max(6, 1.1 * (sorted.at(-1) ?? 0))],
      title: "dB",
    },
    traces: [
      { x: range, y: [0, 0], colour: "ink", opacity: 0.4 },
      { ...points, colour: blueFor(theme), base: 0, width: 1.3 },
    ],
    peaks: points,
    note: `above 0: more than in ${versus.name}`,
  };
};

/** @param {Spectrogram} answer @param {Theme} theme */
function imageOf({ shades, shape: [width, height] }, theme) {
  const colours = Array.from({ length: 256 }, (_, shade) => [
    ...rampAt(rampFor(theme), shade / 255),
    255,
  ]);
  const image = new ImageData(width, height);
  shades.forEach((shade, cell) => {
    image.data.set(
      colours[shade],
      4 * ((height - 1 - (cell % height)) * width + Math.floor(cell / height)),
    );
  });
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** @param {Model} model @param {Theme} theme @returns {Picture | null} */
export function spectrogram(model, theme) {
  const answer = model.answers.spectrogram;
  if (!answer) return null;
  const image = { source: imageOf(answer, theme), x: answer.time, y: answer.range };
  return {
    x: timeAxis(model),
    y: frequencyAxis(model, model.span("range")),
    image,
    note: answer.note,
  };
}

/** @param {Model} model @param {Theme} theme @returns {Picture | null} */
export function kurtogram(model, theme) {
  const levels = model.answers.kurtogram?.levels;
  if (!levels) return null;
  const [, nyquist] = model.limits("band");
  const most = Math.max(...levels.flat());
  /** @type {Patch[]} */
  const cells = levels.flatMap((bands, level) =>
    bands.map((kurtosis, i) => ({
      x: /** @type {Range} */ ([
        (i * nyquist) / bands.length,
        ((i + 1.02) * nyquist) / bands.length,
      ]),
      y: /** @type {Range} */ ([level + 0.04, level + 0.96]),
      colour: `rgb(${rampAt(rampFor(theme), 0.12 + (0.88 * Math.max(0, kurtosis)) / Math.max(most, LEAST_TOP_KURTOSIS))})`,
    })),
  );
  /** @type {[number, string][]} */
  const ticks = levels.map((bands, i) => [i + 0.5, String(bands.length)]);
  return {
    x: frequencyAxis(model, [0, nyquist]),
    y: { range: [levels.length, 0], title: "bands", ticks: ticks.filter((_, i) => i % 3 === 0) },
    patches: cells,
    note: `${theme.dark ? "brightest" : "darkest"}: kurtosis ${written(most, 2)}`,
  };
}

/** @param {Model} model @returns {Patch[]} */
export function bandOnKurtogram(model) {
  const [levels, band] = [model.answers.kurtogram?.levels ?? [], model.span("band")];
  const level = levelOf(levels, model.limits("band")[1], band);
  return [{ x: band, y: [level, level + 1], colour: WARM, edge: 2.5 }];
}

/** The kurtogram's level whose bands are most nearly as wide. @param {number[][]} levels @param {number} nyquist @param {Range} band */
export function levelOf(levels, nyquist, [low, high]) {
  const misfits = levels.map(({ length }) => Math.abs(Math.log(((high - low) * length) / nyquist)));
  return misfits.indexOf(Math.min(...misfits));
}
