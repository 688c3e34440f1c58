// The cluster tree. Dragging up and down it sets the count; pointing at a fork lights both sides.
import { button, el, refill, repainting, setChildren, setText, svg } from "./dom.js";
import { markerRadius } from "./drawing.js";
import { colourOf, outline, shapeOf } from "./palette.js";
import { counted } from "./scales.js";
import { Layout, slotsLike } from "./tree-layout.js";
import { markKey, treePicture, wordsFor } from "./tree-picture.js";
import { released } from "./undisturbed.js";

/** @import { Target, Tree } from "./tree-types.js" */
/** @import { Answer, Scene, Session } from "./types.js" */

const HINT = "Drag up or down to set the count. Point at a fork ○ to see what parts its sides.";
const KEYS_HELP = "Up and down set the number of clusters. Left and right go from fork to fork.";
const [FORK_PIXELS, FORK_TOUCH_PIXELS, DRAG_PIXELS] = [11, 16, 6];

export class ClusterTree {
  /** @type {Tree | null} */
  tree = null;
  /** @type {Layout | null} */
  layout = null;
  /** @type {Scene | null} */
  scene = null;
  /** @type {Target[]} */
  forks = [];
  /** What is pointed at. @type {Target | null} */
  target = null;
  /** The row under a hand that is setting the count. @type {number | null} */
  hand = null;
  /** How many clusters are on show. */
  count = 0;
  visible = false;
  settled = false;
  round = 0;
  /** The marks wait for the Stability score, whose work they share. */
  scored = Promise.resolve();
  allowMarks = () => {};

  /**
   * @param {Session} session
   * @param {() => void} lit Called when other windows are to be lit.
   */
  constructor(session, lit) {
    this.session = session;
    this.lit = lit;
    /** @type {HTMLElement} */
    this.levels = el("div", { class: "chips", role: "group", "aria-label": "Levels" });
    /** @type {SVGElement} */
    this.picture = svg("svg", { "aria-hidden": "true" });
    /** @type {HTMLElement} */
    this.knob = el("b");
    /** @type {HTMLElement} */
    this.line = el("div", { class: "present", hidden: true }, this.knob);
    /** @type {HTMLElement} */
    this.ring = el("span", { class: "ring", hidden: true });
    const named = {
      role: "slider",
      "aria-label": "Cluster tree",
      "aria-orientation": "vertical",
      "aria-description": KEYS_HELP,
    };
    /** @type {HTMLElement} */
    this.area = el("div", { class: "area", tabindex: 0, ...named });
    this.area.append(this.picture, this.line, this.ring);
    /** @type {HTMLElement} */
    this.readout = el("div", { class: "readout", "aria-live": "polite" });
    /** @type {HTMLElement} */
    this.key = el("p", { class: "marks" });
    const foot = el("div", { class: "below" }, this.readout, this.key);
    /** @type {HTMLElement} */
    this.node = el("div", { class: "cluster-tree", "data-state": "stale" });
    this.node.append(this.levels, this.area, foot);
    this.painting = repainting(this.area, () => this.paint());
    this.listen();
  }

  listen() {
    const { area } = this;
    /** Where a press on a fork began, until it turns into a drag. @type {number | null} */
    let resting = null;
    const placeOf = (/** @type {PointerEvent} */ { clientX, clientY }) => {
      const { left, top } = area.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    area.onpointerdown = (event) => {
      if (event.button || !this.layout) return;
      area.setPointerCapture(event.pointerId);
      const [x, y] = placeOf(event);
      const fork = this.forkAt(
        x,
        y,
        event.pointerType === "mouse" ? FORK_PIXELS : FORK_TOUCH_PIXELS,
      );
      resting = fork ? y : null;
      if (fork) this.point(fork);
      else this.moveTo(this.layout.rowAt(y));
    };
    area.onpointermove = (event) => {
      if (!this.layout) return;
      const [x, y] = placeOf(event);
      if (!area.hasPointerCapture(event.pointerId)) {
        return this.point(this.forkAt(x, y, FORK_PIXELS) ?? this.layout.branchAt(x, y));
      }
      if (resting !== null && Math.abs(y - resting) < DRAG_PIXELS) return;
      resting = null;
      this.moveTo(this.layout.rowAt(y));
    };
    // A finger leaves as it lifts, and what it tapped should stay lit.
    area.onpointerleave = ({ pointerType }) => pointerType === "touch" || this.point(null);
    area.onkeydown = (event) => this.press(event);
    area.onlostpointercapture = area.onkeyup = () => this.letGo();
    area.onblur = () => {
      this.letGo();
      this.point(null);
    };
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!this.tree || event.altKey || event.metaKey || event.ctrlKey) return;
    const counts = this.tree.cuts.map(({ slots }) => slots.length);
    const now = this.hand === null ? this.count : counts[this.hand];
    const step = (/** @type {number} */ by) => () => {
      const at = this.forks.indexOf(/** @type {Target} */ (this.target));
      const near = this.forks.findLastIndex(({ row }) => counts[row] <= now);
      this.point(this.forks[at < 0 ? Math.max(near, 0) : at + by] ?? this.target);
    };
    const act = {
      ArrowUp: () => this.moveTo(counts.findLastIndex((count) => count < now)),
      ArrowDown: () => this.moveTo(counts.findIndex((count) => count > now)),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(counts.length - 1),
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      Escape: () => this.point(null),
    }[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  /** @param {boolean} visible Only a tree in view is worked out. */
  setVisible(visible) {
    this.visible = visible;
    this.point(null);
    this.grow();
  }

  /**
   * A draft that differs only in its count takes the tree's colours, as its settled result will.
   * @param {Answer} answer @param {Scene} scene
   */
  show(answer, scene) {
    const { picture, draft } = answer;
    if (this.scene && scene.layout !== this.scene.layout) this.clear();
    this.scene = scene;
    this.count = picture.slots.length;
    if (!draft && !this.session.moving.size) this.hand = null;
    const cut = this.tree?.cuts.find(({ slots }) => slots.length === this.count);
    const own = draft && cut && this.node.dataset.state === "moving";
    const slots = own && slotsLike(cut, this.tree?.stride ?? 1, picture.labels);
    if (slots) {
      const renamed = (/** @type {number} */ slot) => slots[picture.slots.indexOf(slot)];
      answer.origins = answer.origins?.map(([slot, origin]) => [renamed(slot), origin]);
      picture.slots = slots;
    }
    if (this.visible) this.mark();
  }

  /** The settings are moving. The tree stays true for as long as only its own parameter does. */
  stale() {
    this.settled = false;
    this.round++;
    const { moving } = this.session;
    const own = moving.size === 1 && moving.has(this.tree?.main ?? "");
    this.node.dataset.state = own ? "moving" : "stale";
    this.point(null);
  }

  settle() {
    this.settled = true;
    this.scored = new Promise((resolve) => {
      this.allowMarks = resolve;
    });
    this.grow();
  }

  destroy() {
    this.round++;
    this.painting.stop();
  }

  /** The branches come first, and then their marks: from the cut on show outwards. */
  async grow() {
    const round = ++this.round;
    if (!this.visible || !this.settled) return;
    /** @type {Tree | null} */
    const tree = await this.session.askSettled("tree");
    if (!tree || round !== this.round) return;
    if (tree.error) return this.clear(tree.error);
    if (!tree.cuts.length) return this.clear("No setting gives a cluster, so there is no tree.");
    this.replace(tree);
    await this.scored;
    const far = (/** @type {{ slots: number[] }} */ { slots }) =>
      Math.abs(slots.length - this.count);
    for (const cut of tree.cuts.filter(({ marks }) => !marks).sort((a, b) => far(a) - far(b))) {
      await released(this.session);
      if (round !== this.round) return;
      const answer = await this.session.askSettled("tree_stability", { count: cut.slots.length });
      if (!answer || round !== this.round) return;
      cut.marks = answer.marks ?? [];
      this.painting.ask();
    }
    if (round !== this.round) return;
    this.node.dataset.state = "complete";
    this.painting.ask();
  }

  /** A fork that was pointed at while the new tree was on its way stays lit. @param {Tree} tree */
  replace(tree) {
    const name = (/** @type {Target} */ { row, clusters }) =>
      String([this.tree?.cuts[row].slots.length, clusters]);
    const pointed = this.target?.fork && name(this.target);
    this.point(null);
    this.tree = tree;
    this.node.dataset.state = "testing";
    this.paint();
    if (pointed) this.point(this.forks.find((fork) => name(fork) === pointed) ?? null);
  }

  /** @param {string} words */
  clear(words = "") {
    this.point(null);
    this.tree = this.layout = null;
    this.line.hidden = true;
    for (const each of [this.picture, this.levels, this.key]) each.replaceChildren();
    setText(this.readout, words);
  }

  paint() {
    const size = this.area.getBoundingClientRect();
    if (!this.tree || !this.scene || !size.width) return;
    const { cuts, levels } = this.tree;
    this.layout = new Layout(cuts, size);
    this.forks = this.layout.forks();
    const { rows, all } = treePicture(this.layout, levels, this.scene.palette);
    this.rows = rows;
    setChildren(this.picture, all);
    const testing = cuts.some(({ marks }) => !marks) && el("span", {}, "testing stability…");
    setChildren(this.key, markKey(cuts), testing);
    const chips = levels
      .toSorted((a, b) => a - b)
      .map((count) => {
        const words = count === levels[0] ? `${count}, suggested` : String(count);
        const take = () => count === this.count || this.session.command("level", count);
        return button(words, `Show ${counted(count, "cluster")}.`, take, { "data-count": count });
      });
    refill(this.levels, el("span", { class: "muted" }, chips.length ? "Levels" : ""), chips);
    this.mark();
    const { target } = this;
    this.point(
      target?.fork ? (this.forks.find(({ fork }) => fork === target.fork) ?? null) : target,
    );
  }

  /** The line across the tree, at the count on show or between the rows that it has. */
  mark() {
    if (!this.layout || !this.tree) return;
    const counts = this.tree.cuts.map(({ slots }) => slots.length);
    const count = this.hand === null ? this.count : counts[this.hand];
    const above = counts.findLastIndex((each) => each <= count);
    const row = above + (counts[above] === count ? 0 : 0.3);
    this.line.hidden = above < 0;
    this.line.style.translate = `0 ${this.layout.y(row)}px`;
    setText(this.knob, String(count));
    this.rows?.forEach((each, i) => {
      each.classList.toggle("finer", i > above);
    });
    for (const chip of this.levels.querySelectorAll("button")) {
      chip.setAttribute("aria-pressed", String(Number(chip.dataset.count) === count));
    }
    const told = {
      min: counts[0],
      max: counts.at(-1),
      now: count,
      text: counted(count, "cluster"),
    };
    for (const [name, value] of Object.entries(told)) {
      this.area.setAttribute(`aria-value${name}`, String(value));
    }
  }

  /** @param {number} row */
  moveTo(row) {
    const cut = this.tree?.cuts[row];
    if (!this.tree || !cut || row === this.hand) return;
    this.point(null);
    if (this.hand === null && cut.slots.length === this.count) return;
    this.hand = row;
    this.mark();
    this.session.move({ [this.tree.main]: cut.value });
  }

  letGo() {
    if (this.hand !== null) this.session.release();
  }

  /** @param {number} x @param {number} y @param {number} reach */
  forkAt(x, y, reach) {
    const far = (/** @type {Target} */ fork) => Math.hypot(fork.x - x, fork.y - y);
    return (
      this.forks.filter((fork) => far(fork) <= reach).sort((a, b) => far(a) - far(b))[0] ?? null
    );
  }

  /** @param {Target | null} target */
  point(target) {
    const name = (/** @type {Target | null} */ each) => each && `${each.row} ${each.clusters}`;
    const changed = name(target) !== name(this.target);
    this.target = target;
    this.ring.hidden = !target?.fork;
    if (target) this.ring.style.translate = `${target.x}px ${target.y}px`;
    this.key.hidden = Boolean(target);
    if (changed) this.lit();
    if (!this.layout || !this.scene) return;
    if (!target) setText(this.readout, HINT);
    else if (changed) {
      setChildren(this.readout, wordsFor(target, this.layout, this.count, this.scene.palette));
    }
  }

  /**
   * Veils the map, and draws again the windows that are pointed at.
   * @param {import("./painters.js").CanvasPainter} painter
   * @param {import("./viewport.js").Viewport} view
   * @param {{ paper: string }} theme
   */
  draw(painter, view, { paper }) {
    if (!this.target || !this.tree || !this.scene) return;
    const { x, y, width, height } = /** @type {Record<string, number>} */ (view.box);
    const corners = [x, y, x + width, y, x + width, y + height, x, y + height];
    painter.lines([corners], { fill: paper, opacity: 0.78 });
    const [{ points, palette }, { stride, cuts }] = [this.scene, this.tree];
    const { labels, slots } = cuts[this.target.row];
    const radius = markerRadius(labels.length) + 0.8;
    for (const cluster of this.target.clusters) {
      const rows = [...labels.keys()].filter((i) => labels[i] === cluster).map((i) => i * stride);
      const places = view.pixels(rows.flatMap((row) => [points[2 * row], points[2 * row + 1]]));
      const look = { fill: colourOf(palette, slots[cluster]), stroke: paper, width: 0.7 };
      painter.markers(outline(shapeOf(palette, slots[cluster]), radius), radius, places, look);
    }
  }
}
