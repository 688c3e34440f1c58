// The Tune page's instrument: puts the parts together and keeps them in step.
import { onWanted, reportView } from "../learn/page-view.js";
import { CompactSignal } from "../signal/compact.js";
import { ask } from "./api.js";
import { ClusterTree } from "./cluster-tree.js";
import { Controls } from "./controls.js";
import { el, setChildren } from "./dom.js";
import { downloadFigure } from "./download.js";
import { Messages } from "./messages.js";
import { NAMING_EVENT, RENAME_EVENT } from "./names.js";
import { Pane } from "./pane.js";
import { ParameterMap } from "./parameter-map.js";
import { counted, score, tidy } from "./scales.js";
import { Scores } from "./scores.js";
import { Session } from "./session.js";
import { Steering } from "./steering.js";
import { Tabs } from "./tabs.js";
import { Toolbar } from "./toolbar.js";
import { undisturbed } from "./undisturbed.js";
import { wholeView } from "./viewport.js";
import { Welcome } from "./welcome.js";

const COLOUR_KEY = "bearing-lens-colour-by";

export const create = (host, { board }) => new Tune(host, board);

class Tune {
  constructor(host, board) {
    const session = new Session(board, this);
    Object.assign(this, { board, session, painted: 0, colourBy: sessionStorage.getItem(COLOUR_KEY) });
    const zoom = wholeView();
    this.signal = new CompactSignal();
    this.live = new Pane(board, {
      click: (row) => {
        this.signal.show({ window: row });
        this.live.plot.redraw();
      },
      zoom: () => this.pinned.plot.redraw(),
      focus: (place) => session.move({ focal_point: place }),
      release: () => session.release(),
      select: (rows, wanted) => this.steering.select(rows, wanted),
      lassoed: () => this.steering.offerBox(),
      toggle: (row) => this.steering.toggle(row),
      painted: () => (this.node.dataset.painted = ++this.painted),
    }, zoom);
    this.pinned = new Pane(board, { zoom: () => this.live.plot.redraw() }, zoom, { pinned: true });
    this.pinned.node.hidden = true;
    this.steering = new Steering(session, {
      changed: () => this.showSelection(),
      closed: () => this.toolbar.label.focus(),
      ask: (recording) => this.signal.show({ recording }),
    });
    this.rename = ({ detail }) => session.command("name", detail);
    addEventListener(RENAME_EVENT, this.rename);
    this.live.plot.canvas.addEventListener("keydown", (event) => this.steering.key(event));
    this.controls = new Controls(session, this.steering);
    this.scores = new Scores((slot) => {
      session.alone = slot;
      session.settle();
    });
    this.toolbar = new Toolbar({
      pair: (names) => session.command("pair", names),
      colour: (by) => this.colour(by),
      label: (wanted) => this.steering.setActive(wanted),
      pin: (value) => this.pin({ value }),
      save: () => this.save(),
    });
    Object.assign(this, { messages: new Messages(), welcome: new Welcome() });
    this.tree = new ClusterTree(session, () => this.live.plot.redraw());
    this.parameterMap = new ParameterMap(session);
    this.tabs = new Tabs({ "Cluster tree": this.tree.node, "Parameter map": this.parameterMap.node, Details: this.scores.details }, () => this.showTab());
    this.showTab();
    this.leaveTasks = onWanted(({ tab }) => tab && this.tabs.choose(tab));
    const panes = el("div", { class: "panes" }, this.pinned.node, this.live.node, this.signal.node, this.messages.node);
    const stage = el("section", { class: "stage" }, this.toolbar.node, panes);
    const inspector = el("div", { class: "inspector" }, this.steering.bar.node, this.scores.node, this.tabs.node);
    this.node = el("div", { class: "tune", "data-state": "loading" }, this.controls.node, this.welcome.node, stage, inspector);
    this.outer = host.appendChild(el("div", { class: "live" }, this.node));
    this.pin({});
  }

  /** Streamlit calls this after each rerun, and when the theme changes. */
  update(component) {
    this.component = component;
    this.signal.update();
    if (component.data.revision > this.session.revision && !this.session.moving.size) {
      this.stale();
      if (this.answer) this.pin({});
      else this.session.settle();
    } else if (this.answer) {
      if (component.data.revision === this.session.revision) this.names = component.data.names;
      this.showPanes();
    }
  }

  destroy() {
    this.session.close();
    this.leaveTasks();
    removeEventListener(RENAME_EVENT, this.rename);
    this.tree.destroy();
    this.parameterMap.destroy();
    this.live.plot.destroy();
    this.pinned.plot.destroy();
    this.signal.destroy();
    this.outer.remove();
  }

  frame(answer, scene) {
    if (this.signal.window !== null && scene.id !== this.scene?.id) this.signal.hide();
    if (!answer.draft) this.signal.followClusters();
    Object.assign(this, { answer, scene, names: answer.names ?? this.names });
    Object.assign(this.node.dataset, { state: "moving", clusters: answer.picture.slots.length, algorithm: answer.controls.algorithm });
    const offered = ["cluster", ...(scene.classes.length ? ["class"] : []), ...scene.facts.map((fact) => `fact:${fact}`)];
    if (!offered.includes(this.colourBy)) this.colourBy = "cluster";
    if (!answer.draft && !this.session.moving.size) this.live.plot.forgetHand();
    this.tree.show(answer, scene);
    this.controls.show(answer, scene);
    this.welcome.show(answer.controls);
    if (!answer.draft) this.toolbar.show(answer.controls, scene, this.colourBy);
    this.scores.show(answer, scene);
    this.steering.show(answer, scene);
    this.parameterMap.show(answer, scene);
    if (answer.naming) dispatchEvent(new CustomEvent(NAMING_EVENT, { detail: answer.naming }));
    this.showPanes();
  }

  async settled({ controls }) {
    this.node.dataset.state = "settled";
    this.tellTasks();
    history.replaceState(history.state, "", location.pathname + (controls.query && `?${controls.query}`));
    this.scores.stability.stale("updating…");
    this.tree.settle();
    this.parameterMap.settle();
    this.controls.plateaus.settle();
    const stability = await this.session.askSettled("stability");
    if (!stability) return;
    this.scores.stability.show(stability);
    this.tree.allowMarks();
    const { ticket } = this.session;
    await undisturbed();
    if (this.session.isLatest(ticket)) this.component.setTriggerValue("settled", true);
  }

  stale() {
    if (this.answer) this.node.dataset.state = "moving";
    if (this.session.moving.size) this.welcome.understood();
    this.scores.stability.stale();
    this.tree.stale();
    this.parameterMap.stale();
    this.controls.plateaus.stale();
    this.messages.error(null);
    this.live.plot.hover(null);
  }

  busy(activity) {
    this.messages.busy(activity);
    this.controls.node.classList.toggle("waiting", !!activity && this.controls.algorithm.value !== this.answer?.controls.algorithm);
  }

  offline(on) {
    this.messages.offline(on);
    if (on && this.answer) this.controls.algorithm.mark(this.answer.controls.algorithm);
  }

  error(words) {
    this.messages.error(words);
  }

  colour(by) {
    this.colourBy = by;
    sessionStorage.setItem(COLOUR_KEY, by);
    this.tellTasks();
    this.showPanes();
  }

  async save() {
    const style = this.component.data.figureStyle;
    const request = { style, zoom: this.live.plot.zoom, colourBy: this.colourBy, alone: this.session.alone };
    this.error(await this.toolbar.whileSaving(downloadFigure(this.board, request)));
  }

  async pin(request) {
    const kept = await ask(this.board, "pin", request);
    this.kept = kept.picture ? kept : null;
    this.pinned.node.hidden = this.pinned.title.hidden = this.live.title.hidden = !this.kept;
    this.toolbar.showPinned(!!this.kept);
    this.pinned.last = null;
    if (this.answer) this.session.settle();
  }

  showTab() {
    this.tree.setVisible(this.tabs.present === "Cluster tree");
    this.parameterMap.setVisible(this.tabs.present === "Parameter map");
    this.tellTasks();
  }

  tellTasks() {
    if (this.node?.dataset.state === "settled") reportView({ tab: this.tabs.present, colour_by: this.colourBy });
  }

  showSelection() {
    const { active } = this.steering;
    this.toolbar.label.ariaPressed = String(active);
    this.node.classList.toggle("labelling", active);
    this.live.plot.selecting = active;
    this.live.plot.redraw();
  }

  showPanes() {
    const { answer, kept, colourBy } = this;
    const inherited = answer.origins?.map(([slot, origin]) => [slot, this.names?.[origin]]);
    answer.picture.names = inherited ? Object.fromEntries(inherited) : this.names;
    this.live.show(answer, this.scene, colourBy, (...drawing) => {
      this.tree.draw(...drawing);
      this.steering.draw(...drawing);
      this.signal.markOn(this.scene.points, ...drawing);
    });
    if (!kept) return;
    const likeness = answer.likePinned === undefined ? [] : [`ARI to the pinned one ${score(answer.likePinned)}`];
    setChildren(this.live.title, paneTitle("Live", answer, likeness));
    if (this.pinned.last?.[2] === colourBy) return this.pinned.plot.redraw();
    setChildren(this.pinned.title, paneTitle("Pinned", kept, kept.scores.tiles.map(({ name, value }) => `${name} ${score(value)}`)));
    this.pinned.show(kept, kept.scene, colourBy);
  }
}

function settingsText({ title, parameters }) {
  const shown = parameters.filter(({ kind, rare }) => !rare && kind !== "place");
  return [title, ...shown.map((each) => `${each.symbol} = ${tidy(each, each.value)}`)].join(" · ");
}

function paneTitle(name, { controls, picture }, notes) {
  const second = [counted(picture.slots.length, "cluster"), ...notes].join(" · ");
  return [el("div", {}, el("b", {}, name), " ", settingsText(controls)), el("div", { class: "muted" }, second)];
}
