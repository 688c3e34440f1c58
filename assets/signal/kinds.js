// Each panel's title, feed and picture.
import * as pictures from "./pictures.js";

/** @import { Model } from "./model.js" */

/** @param {Model} model */
const axis = (model) => [model.axis, model.shaft];
/** @param {Model} model */
const lines = (model) => [axis(model), model.view.scale, model.cursor, pictures.knownMarks(model)];

/** @satisfies {Record<string, import("./panel.js").Kind>} */
export const KINDS = {
  waveform: {
    title: "Waveform",
    feed: "waveform",
    picture: pictures.waveform,
    inputs: (model) => [model.span("time"), model.answers.envelope?.span],
  },
  speed: {
    title: "Speed",
    feed: "verdict",
    picture: pictures.speed,
    inputs: (model) => model.span("time"),
    optional: true,
  },
  spectrogram: {
    title: "Spectrogram",
    feed: "spectrogram",
    picture: pictures.spectrogram,
    inputs: (model) => [axis(model), model.span("time"), model.span("range")],
  },
  spectrum: {
    title: "Spectrum",
    feed: "spectrum",
    picture: pictures.spectrum,
    inputs: (model) => [lines(model), model.span("range")],
    over: pictures.bandOnSpectrum,
  },
  "spectrum-difference": {
    title: "Difference in the spectrum",
    feed: "spectrum",
    picture: pictures.difference("spectrum"),
    inputs: (model) => [axis(model), model.span("range")],
    optional: true,
  },
  kurtogram: {
    title: "Kurtogram",
    feed: "kurtogram",
    picture: pictures.kurtogram,
    inputs: axis,
    over: pictures.bandOnKurtogram,
  },
  envelope: {
    title: "Envelope spectrum",
    feed: "envelope",
    picture: pictures.envelope,
    inputs: (model) => [lines(model), model.span("envelope")],
  },
  "envelope-difference": {
    title: "Difference in the envelope",
    feed: "envelope",
    picture: pictures.difference("envelope"),
    inputs: (model) => [axis(model), model.span("envelope")],
    optional: true,
  },
};
