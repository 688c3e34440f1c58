// The view and the server's answers about it. Each feed has one request in flight at a time, and
// asks again as soon as it returns if the view has moved on.
import { OPENING, within } from "./view.js";

/** @import { Range } from "../shared/types.js" */
/** @import { Answers, Ask, Feed, View } from "./types.js" */
/** @typedef {"time" | "range" | "envelope" | "band"} Span */

const NARROWEST_SAMPLES = 64;
const NARROWEST_LINES = 8;
const VELOCITY_TOP_HZ = 1000;
const ENVELOPE_TOP_HZ = 500;
const HARMONICS_IN_VIEW = 3.6;
/** @type {Feed[]} */
const OF_THE_PROJECT = ["choices", "groups"];
/** @type {Feed[]} */
const FIRST_VIEW = ["waveform", "spectrum", "spectrogram"];

export class Model {
  /** @param {Ask} ask @param {Feed[]} feeds @param {number} points How many a curve may have. @param {() => void} changed */
  constructor(ask, feeds, points, changed) {
    this.ask = ask;
    this.feeds = feeds;
    this.points = points;
    this.changed = changed;
    /** @type {View} */
    this.view = { ...OPENING };
    /** @type {Partial<Answers>} */
    this.answers = {};
    /** @type {Partial<Record<Feed, string>>} */
    this.errors = {};
    /** @type {Map<Feed, string>} */
    this.asked = new Map();
    /** @type {Set<Feed>} */
    this.flying = new Set();
    /** A row on the map, which stands for its recording and stretch. @type {number | null} */
    this.window = null;
    /** The shaft's speed in hertz while the hand holds the 1× mark. @type {number | null} */
    this.held = null;
    /** Once the hand has come near the comparison, it is worth clustering for its list. */
    this.comparing = false;
    /** The last search for faults that was asked for is of a long recording. */
    this.searchIsLong = false;
    this.revision = 0;
    this.opened = 0;
  }

  /** Another recording: nothing of the last one stays on show. @param {View} view @param {number | null} window */
  open(view, window = null) {
    this.opened++;
    this.window = window;
    this.held = null;
    for (const feed of this.feeds.filter((each) => !OF_THE_PROJECT.includes(each))) {
      delete this.answers[feed];
      delete this.errors[feed];
      this.asked.delete(feed);
    }
    this.view = view;
    this.pump();
  }

  /** @param {Partial<View>} changes */
  set(changes) {
    // A diagnosis that arrives late must not take away the channel that is being worked on.
    const channel =
      this.view.channel ?? (this.answers.verdict ? null : (this.channel?.name ?? null));
    this.view = { ...this.view, channel, ...changes };
    this.pump();
  }

  /** @param {Span} span @param {Range | null} range */
  setSpan(span, range) {
    const held = range && this.bounded(span, range);
    this.set({
      [span]: span !== "band" && String(held) === String(this.usual(span)) ? null : held,
    });
  }

  /** The project has changed, so every answer may have. */
  refresh() {
    this.revision++;
    this.pump();
  }

  /** @param {Feed} feed */
  askAgain(feed) {
    this.asked.delete(feed);
    this.pump();
  }

  close() {
    this.feeds = [];
    this.changed = () => {};
  }

  get channel() {
    const { about, verdict } = this.answers;
    const wanted = this.view.channel ?? verdict?.evidence[0]?.channel;
    return about?.channels.find(({ name }) => name === wanted) ?? about?.channels[0];
  }

  /** What the diagnosis found on this channel, or else on any. */
  get evidence() {
    const all = this.answers.verdict?.evidence ?? [];
    return all.find(({ channel }) => channel === this.channel?.name) ?? all.at(0);
  }

  /** In hertz, or 0: as the user corrected it, else as measured, else as stated. */
  get shaft() {
    const { about, verdict } = this.answers;
    return ((about?.corrected ? about.rpm : (verdict?.rpm ?? about?.rpm)) ?? 0) / 60;
  }

  get axis() {
    return this.view.axis === "orders" && !this.shaft ? "hz" : this.view.axis;
  }

  get velocity() {
    return this.view.quantity === "velocity" && !!this.channel?.integrable;
  }

  get whitened() {
    return this.view.whiten ? this.view.whiten === "on" : !!this.evidence?.whitened;
  }

  get cursor() {
    const own = this.view.cursor !== null;
    const found = this.evidence?.channel === this.channel?.name ? this.evidence : undefined;
    return {
      hz: this.view.cursor ?? found?.hz ?? 0,
      sidebands: this.view.sidebands ?? (own ? 0 : (found?.sidebands ?? 0)),
    };
  }

  /** @param {Span} span @returns {Range} */
  span(span) {
    return this.bounded(span, this.view[span] ?? this.usual(span));
  }

  /** @param {Span} span @returns {Range} */
  limits(span) {
    const { about } = this.answers;
    return [0, span === "time" ? (about?.duration ?? 1) : (about?.fs ?? 1) / 2];
  }

  /** @param {Span} span @returns {Range} */
  usual(span) {
    const { about } = this.answers;
    const orders = Math.max(
      5,
      ...(about?.known ?? []).map(({ order }) => order ?? 0).filter((order) => order < 30),
    );
    const top = HARMONICS_IN_VIEW * Math.max(orders * this.shaft, this.evidence?.hz ?? 0);
    /** @type {Record<Span, Range | null | undefined>} */
    const usual = {
      time: about?.window?.time,
      range: this.velocity ? [0, VELOCITY_TOP_HZ] : null,
      envelope: [0, Number(top.toPrecision(2)) || ENVELOPE_TOP_HZ],
      band: this.evidence?.band,
    };
    return this.bounded(span, usual[span] ?? this.limits(span));
  }

  /** @param {Span} span @param {Range} range */
  bounded(span, range) {
    const { fs, duration = 1 } = this.answers.about ?? {};
    const lines = NARROWEST_LINES / Math.min(duration, 20);
    const narrowest = {
      time: NARROWEST_SAMPLES / (fs ?? 1),
      range: lines,
      envelope: lines,
      band: Math.max(lines, (fs ?? 0) / 512),
    };
    return within(range, this.limits(span), narrowest[span]);
  }

  /** What a feed should ask now, or null while it has to wait. @param {Feed} feed */
  request(feed) {
    const { view, answers, errors, points } = this;
    const { about } = answers;
    if (feed === "choices") return { recording: view.recording };
    if (feed === "about") return { recording: view.recording, window: this.window };
    if (!about) return null;
    const diagnosed = !!(answers.verdict ?? errors.verdict);
    const first = FIRST_VIEW.filter((each) => this.feeds.includes(each));
    const drawn = first.every((each) => answers[each] ?? errors[each]) || !about.fs;
    // A short recording opens on its diagnosis at once. A long one shows first what needs none.
    if (feed === "verdict") return about.long && !drawn ? null : { recording: about.id };
    if (feed === "groups") return { wait: this.comparing || !!view.versus?.startsWith("cluster") };
    const slow = about.long || (this.searchIsLong && this.flying.has("verdict"));
    if (!diagnosed && (!slow || feed === "envelope" || feed === "kurtogram")) return null;
    const subject = { recording: about.id, channel: this.channel?.name, time: this.span("time") };
    const { velocity } = this;
    if (feed === "waveform") return { ...subject, points, velocity };
    if (!about.fs) return null;
    if (feed === "spectrogram") return { ...subject, velocity, range: this.span("range") };
    const focus = this.evidence?.span;
    if (feed === "kurtogram") return { ...subject, focus };
    const lines = {
      ...subject,
      points,
      versus: view.versus,
      tracked: !!answers.verdict?.profile,
      shaft: this.axis === "orders" ? this.shaft : null,
    };
    if (feed === "spectrum")
      return { ...lines, velocity, taper: view.taper, range: this.span("range") };
    return {
      ...lines,
      focus,
      band: this.span("band"),
      whitened: this.whitened,
      range: this.span("envelope"),
    };
  }

  /** Whether every picture is of the present view. */
  get settled() {
    return [...this.flying].every((feed) => feed === "groups");
  }

  pump() {
    for (const feed of this.feeds) {
      const request = this.request(feed);
      const key = JSON.stringify([request, this.revision]);
      if (!request || this.flying.has(feed) || this.asked.get(feed) === key) continue;
      this.asked.set(feed, key);
      this.fetch(feed, request);
    }
    this.changed();
  }

  /** @param {Feed} feed @param {object} request */
  async fetch(feed, request) {
    const { opened } = this;
    this.flying.add(feed);
    if (feed === "verdict") this.searchIsLong = !!this.answers.about?.long;
    const answer = await this.ask(feed, request);
    this.flying.delete(feed);
    if (answer.abandoned) this.asked.delete(feed);
    else if (opened === this.opened || OF_THE_PROJECT.includes(feed)) {
      Object.assign(this.answers, { [feed]: answer.error ? undefined : answer });
      this.errors[feed] = answer.error;
    }
    this.pump();
  }
}
