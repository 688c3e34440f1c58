// The Signal page: puts the parts together and keeps them in step.
import { onWanted, reportView } from "../learn/page-view.js";
import { button, el, onChangeOnly, setChildren } from "../live/dom.js";
import { themeOf } from "../live/palette.js";
import { cursorCard, verdictCard } from "./cards.js";
import { addBand, addCellPicking, addShaft } from "./handles.js";
import { askSignal, styleSheet } from "./host.js";
import { KINDS } from "./kinds.js";
import { Listener } from "./listener.js";
import { Model } from "./model.js";
import { Panel } from "./panel.js";
import { written } from "./pictures.js";
import { download, saveMenu } from "./saving.js";
import { envelopeSettings, spectrumSettings } from "./settings.js";
import { toolbar } from "./toolbar.js";
import { fromQuery, misfits, OPENING, toQuery } from "./view.js";
import { Zooming } from "./zooming.js";

/** @import { Feed, View } from "./types.js" */
/** @typedef {{ revision: number, project: string, figureStyle: object }} Data */

/** @type {Feed[]} */
const FEEDS = [
  "about",
  "choices",
  "verdict",
  "waveform",
  "spectrum",
  "envelope",
  "spectrogram",
  "kurtogram",
  "groups",
];
const POINTS = 2000;
const REST_MS = 300;
const TOLD_MS = 9000;
/** How the page was left in each project. It outlives a visit to another page. @type {Map<string, View>} */
const left = new Map();

/** @param {HTMLElement} host @param {Data} data */
export async function create(host, data) {
  const sheet = styleSheet();
  await new Promise((done) => host.append(Object.assign(sheet, { onload: done, onerror: done })));
  return new SignalPage(host, sheet, data);
}

class SignalPage {
  /** @param {HTMLElement} host @param {HTMLElement} sheet @param {Data} data */
  constructor(host, sheet, data) {
    this.data = data;
    this.sheet = sheet;
    this.path = location.pathname;
    const model = new Model(askSignal, FEEDS, POINTS, () => this.show());
    this.model = model;
    const panels = Object.fromEntries(
      Object.entries(KINDS).map(([name, kind]) => [name, new Panel(name, kind, model)]),
    );
    this.panels = Object.values(panels);
    const { waveform, speed, spectrogram, spectrum, kurtogram, envelope } = panels;
    const timed = [waveform, speed, spectrogram];
    const moved = () => {
      for (const panel of timed) panel.repaints.ask();
    };
    this.listener = new Listener(model, moved, (words) => this.tell(words));
    const settings = [
      spectrumSettings(model, (words) => this.tell(words)),
      envelopeSettings(model, (rpm) => this.correct(rpm)),
    ];
    spectrum.tools.append(settings[0].node);
    envelope.tools.append(settings[1].node);
    for (const panel of timed) this.addPlayhead(panel);
    for (const [feed, span] of /** @type {const} */ ([
      ["spectrum", "range"],
      ["envelope", "envelope"],
    ])) {
      new Zooming(panels[feed], span);
      new Zooming(panels[`${feed}-difference`], span);
      addShaft(panels[feed], feed, () => this.letGo());
    }
    addBand(spectrum);
    addCellPicking(kurtogram);
    for (const panel of this.panels)
      panel.tools.append(
        saveMenu(
          panel,
          (format) => this.save(panel, format),
          (figure) => this.report(figure),
        ),
      );

    const [choices, verdict, cursor] = [
      toolbar(model, this.listener.node),
      verdictCard(model),
      cursorCard(model),
    ];
    this.fields = [choices, verdict, cursor, ...settings];
    /** @type {HTMLElement} */
    this.told = el("div", { class: "told", role: "status" });
    const problem = el("p", { class: "notice problem", role: "alert" });
    this.showProblem = onChangeOnly((/** @type {string | undefined} */ words) =>
      setChildren(problem, words),
    );
    /** @param {HTMLElement[]} main @param {HTMLElement[]} side */
    const row = (main, side) =>
      el(
        "div",
        { class: "band-of-panels" },
        el("div", { class: "main" }, main),
        el("div", { class: "aside" }, side),
      );
    /** @type {HTMLElement} */
    this.node = el(
      "div",
      { class: "signal", "data-state": "moving" },
      choices.node,
      problem,
      row([waveform.node, speed.node], [spectrogram.node]),
      row([spectrum.node, panels["spectrum-difference"].node], [kurtogram.node]),
      row([envelope.node, panels["envelope-difference"].node], [verdict.node, cursor.node]),
      this.told,
    );
    this.outer = host.appendChild(el("div", { class: "live" }, this.node));

    const [linked, unread] = fromQuery(location.search);
    /** What is wrong with the link. It is told once the recording is known. @type {string[] | null} */
    this.flaws = unread.length
      ? [`Not understood in the link, and reset: ${unread.join(", ")}.`]
      : [];
    model.open(toQuery(linked) ? linked : (left.get(data.project) ?? linked));
    this.leaveTasks = onWanted((view) => this.openForTask(view));
  }

  /** On the same recording, what the task does not name stays as it is. @param {Record<string, string>} view */
  openForTask(view) {
    const { model } = this;
    const kept = view.recording === model.answers.about?.id ? toQuery(model.view) : "";
    model.open(fromQuery(`${new URLSearchParams(view)}&${kept}`)[0]);
  }

  checkLink() {
    const { view, answers } = this.model;
    if (!this.flaws || !answers.about) return;
    const [changes, sentences] = misfits(view, answers.about);
    const words = [...this.flaws, ...sentences].join(" ");
    this.flaws = null;
    this.model.view = { ...view, ...changes };
    if (words) this.tell(words);
    if (sentences.length) this.model.pump();
  }

  /** @param {Panel} panel */
  addPlayhead(panel) {
    new Zooming(panel, "time");
    panel.overlays.push((painter, frame, theme) => {
      const { position } = this.listener;
      if (position !== null && frame.holds(position))
        painter.lines([frame.upright(position)], { stroke: theme.ink, width: 1.5 });
    });
  }

  /** Streamlit calls this after each rerun, and when the theme changes. @param {{ data: Data, setTriggerValue: (name: string, value: unknown) => void }} component */
  update(component) {
    const [before, { data }] = [this.data, component];
    this.component = component;
    this.data = data;
    if (data.project !== before.project) this.model.open({ ...OPENING });
    if (data.project !== before.project || data.revision !== before.revision) this.model.refresh();
    else this.show();
  }

  show() {
    const { model } = this;
    this.checkLink();
    const theme = themeOf(this.node);
    for (const panel of this.panels) panel.update(theme);
    for (const field of this.fields) field.show();
    this.showProblem(model.errors.about);
    this.listener.follow();
    this.node.dataset.state = model.settled && model.held === null ? "settled" : "moving";
    // Browsers refuse to rewrite the address at the rate of a drag.
    clearTimeout(this.writing);
    this.writing = setTimeout(() => this.writeAddress(), REST_MS);
  }

  writeAddress() {
    const { view, answers } = this.model;
    if (!answers.about || location.pathname !== this.path) return;
    const named = { ...view, recording: answers.about.id };
    left.set(this.data.project, named);
    history.replaceState(history.state, "", `${this.path}?${toQuery(named)}`);
    reportView({ ...named, channel: this.model.channel?.name, shaft: this.model.shaft });
  }

  /** Several presses of a key make one correction. */
  letGo() {
    const { held } = this.model;
    clearTimeout(this.resting);
    if (held === null) return;
    this.resting = setTimeout(
      () => this.model.held === held && this.correct(Number((60 * held).toPrecision(6))),
      REST_MS,
    );
  }

  /** @param {number} rpm */
  async correct(rpm) {
    const { model } = this;
    const { about } = model.answers;
    if (!about) return;
    const { held } = model;
    const answer = await model.ask("speed", { recording: about.id, rpm });
    if (model.held === held) model.held = null;
    if (answer.error) {
      this.tell(answer.error);
      return this.show();
    }
    Object.assign(about, { rpm, corrected: true });
    // The diagnosis starts again, and must not take the channel away.
    model.set({ channel: model.channel?.name ?? null });
    this.changed(
      answer,
      `The speed is now ${written(rpm, 5)} rpm, on every page. Undo takes it back.`,
    );
  }

  /** @param {Panel} panel @param {string} format */
  async save(panel, format) {
    const error = await download(panel, { ...this.data.figureStyle, format });
    if (error) this.tell(error);
  }

  /** @param {{ title: string, image: string }} figure */
  async report(figure) {
    const answer = await this.model.ask("report", figure);
    this.changed(answer, "Added to the report, which is under Save or export.");
  }

  /** The project has been edited, unless the answer is an error. @param {{ error?: string }} answer @param {string} words */
  changed({ error }, words) {
    this.tell(error ?? words);
    if (error) return;
    this.model.refresh();
    this.component?.setTriggerValue("settled", true);
  }

  /** @param {string} words */
  tell(words) {
    const close = () => setChildren(this.told);
    setChildren(
      this.told,
      el("span", {}, words),
      button("×", "Close", close, { "aria-label": "Close", class: "square" }),
    );
    clearTimeout(this.telling);
    this.telling = setTimeout(() => this.told.matches(":hover, :focus-within") || close(), TOLD_MS);
  }

  destroy() {
    this.model.close();
    this.leaveTasks();
    this.listener.close();
    clearTimeout(this.writing);
    for (const panel of this.panels) panel.destroy();
    this.outer.remove();
    this.sheet.remove();
  }
}
