// The result over two parameters. It fills while it is in view, and dragging on it moves both.
import { el, repainting, setChildren, setOptions, setText, svg } from "./dom.js";
import { filled, placeOf } from "./map-grid.js";
import { CellGrid, cellsPicture, rangeOf, stopText, ticksPicture } from "./map-picture.js";
import { counted, score } from "./scales.js";
import { released } from "./undisturbed.js";

/** @typedef {import("./sweep-types.js").MapAnswer} Answer */
/** @typedef {import("./sweep-types.js").Measure} Measure */
/** @typedef {import("./map-grid.js").Place} Place */

const KEY = "bearing-lens-parameter-map";
const HELP = "Drag here, or use the arrow keys, to move both sliders.";
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

export class ParameterMap {
  /** @param {import("./types.js").Session} session */
  constructor(session) {
    this.session = session;
    /** @type {Record<string, { x?: string, y?: string, measure?: Measure }>} By algorithm. */
    this.choices = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    this.algorithm = "";
    /** @type {Answer | null} */
    this.map = null;
    /** @type {CellGrid | null} */
    this.frame = null;
    /** @type {Record<string, number | number[]>} Where the sliders stand. */
    this.values = {};
    /** @type {Place | null} The cell under a hand that is moving the sliders. */
    this.hand = null;
    /** @type {string[]} */
    this.ramp = [];
    this.visible = false;
    this.settled = false;
    this.round = 0;

    /** @type {HTMLSelectElement[]} */
    this.pickers = ["across", "up"].map((way, axis) =>
      el("select", { "aria-label": `Parameter ${way}`, onchange: () => this.chooseAxis(axis) }),
    );
    /** @type {HTMLSelectElement} */
    this.colour = el("select", {
      "aria-label": "Colour the parameter map by",
      onchange: () => this.choose({ measure: /** @type {Measure} */ (this.colour.value) }),
    });
    /** @type {SVGElement} */
    this.picture = svg("svg", { "aria-hidden": "true" });
    /** @type {HTMLElement} */
    this.marker = el("span", { class: "here", hidden: true });
    const named = { role: "application", "aria-label": "Parameter map", "aria-description": HELP };
    /** @type {HTMLElement} */
    this.area = el("div", { class: "area", tabindex: 0, ...named }, this.picture, this.marker);
    /** @type {HTMLElement} */
    this.scale = el("span");
    /** @type {HTMLElement} */
    this.status = el("span", { class: "muted" });
    /** @type {HTMLElement} */
    this.readout = el("p", { class: "readout", "aria-live": "polite" });
    /** @type {HTMLElement} */
    this.node = el(
      "div",
      { class: "parameter-map", "data-state": "stale" },
      el("div", { class: "line" }, el("label", { class: "up" }, this.pickers[1]), this.colour),
      this.area,
      el("div", { class: "line" }, this.scale, el("label", { class: "across" }, this.pickers[0])),
      el("div", { class: "line" }, this.readout, this.status),
    );
    this.painting = repainting(this.area, () => this.paint());
    this.listen();
  }

  listen() {
    const { area } = this;
    const cellAt = (/** @type {PointerEvent} */ { clientX, clientY }) => {
      const { left, top } = area.getBoundingClientRect();
      return this.frame?.cellAt(clientX - left, clientY - top) ?? null;
    };
    area.onpointerdown = (event) => {
      if (event.button) return;
      area.setPointerCapture(event.pointerId);
      this.moveTo(cellAt(event));
    };
    area.onpointermove = (event) => {
      if (area.hasPointerCapture(event.pointerId)) this.moveTo(cellAt(event));
      else this.read(cellAt(event));
    };
    area.onpointerleave = () => this.read(null);
    area.onkeydown = (event) => {
      if (!STEPS[event.key] || !this.frame || event.altKey || event.metaKey) return;
      event.preventDefault();
      const [[column, row], [right, up]] = [this.place().map(Math.round), STEPS[event.key]];
      this.moveTo(this.frame.within(column + right, row + up));
    };
    area.onlostpointercapture = area.onkeyup = () => this.letGo();
    area.onblur = () => {
      this.letGo();
      this.read(null);
    };
  }

  /** @param {boolean} visible Only a map in view is worked out. */
  setVisible(visible) {
    this.visible = visible;
    this.fill();
  }

  /**
   * @param {import("./types.js").Frame & import("./sweep-types.js").Sliders} answer
   * @param {import("./types.js").Scene} scene
   */
  show({ controls, picture, labelling, draft }, scene) {
    this.ramp = scene.palette.ramp;
    this.noun = scene.nouns.point;
    if (controls.algorithm !== this.algorithm) this.clear();
    this.algorithm = controls.algorithm;
    if (!draft && !this.session.moving.size) this.hand = null;
    this.values = { label_weight: labelling.weight ?? 0 };
    for (const { name, kind, value } of controls.parameters) {
      this.values[name] = kind === "place" ? (picture.observer?.place ?? []) : (value ?? []);
    }
    if (this.visible) this.mark();
  }

  /** The settings are moving. The cells stay true for as long as only the map's own axes do. */
  stale() {
    this.settled = false;
    this.round++;
    const { moving } = this.session;
    const own = moving.size && [...moving].every((name) => name in (this.map?.held ?? {}));
    this.node.dataset.state = own ? "moving" : "stale";
  }

  settle() {
    this.settled = true;
    this.fill();
  }

  destroy() {
    this.round++;
    this.painting.stop();
  }

  async fill() {
    const round = ++this.round;
    if (!this.visible || !this.settled) return;
    const { x, y, measure } = this.choices[this.algorithm] ?? {};
    for (let work = false; ; work = true) {
      const request = { x, y, stability: measure === "stability", work };
      /** @type {Answer | null} */
      const map = await this.session.askSettled("sweep", request);
      if (!map || round !== this.round) return;
      if (map.error) return this.clear(map.error);
      if (this.take(map)) return;
      await released(this.session);
      if (round !== this.round) return;
    }
  }

  /** @param {string} words */
  clear(words = "") {
    this.map = this.frame = null;
    this.marker.hidden = true;
    this.picture.replaceChildren();
    setText(this.readout, words);
  }

  /**
   * Shows the map so far, and says whether it is complete.
   * @param {Answer} map
   */
  take(map) {
    const [x, y] = map.axes;
    const sameAxes = JSON.stringify(map.axes) === JSON.stringify(this.map?.axes);
    // Until the first new cells come, the old ones stay, faded.
    if (!map.cells.length && sameAxes) {
      this.node.dataset.state = "stale";
      return false;
    }
    this.map = map;
    const options = map.offered.map(({ name, title }) => [name, title]);
    this.pickers.forEach((picker, axis) => {
      setOptions(picker, options, map.axes[axis]?.name);
      /** @type {HTMLElement} */ (picker.parentNode).hidden = !map.axes[axis];
    });
    const colours = map.measures.map(({ name, title }) => [name, title]);
    setOptions(this.colour, colours, this.measure);
    this.colour.title = map.measures[this.colour.selectedIndex].help;
    const done = this.known.length / (x.stops.length * (y?.stops.length ?? 1));
    const [tried, all] = map.windows;
    const sample = tried < all ? `from ${counted(tried, this.noun ?? "window")}` : "";
    setText(this.status, done < 1 ? `filling, ${Math.floor(100 * done)}%` : sample);
    this.node.dataset.state = done === 1 ? "complete" : done ? "filling" : "stale";
    this.painting.ask();
    return done === 1;
  }

  /** @returns {Measure} By default the count, unless that is an axis. */
  get measure() {
    const chosen = this.choices[this.algorithm]?.measure;
    if (chosen && this.map?.measures.some(({ name }) => name === chosen)) return chosen;
    return this.map?.axes.some(({ name }) => name === "n_clusters") ? "silhouette" : "n_clusters";
  }

  get known() {
    const { measure } = this;
    return this.map?.cells.filter((cell) => measure in cell) ?? [];
  }

  /** @param {number} axis The other takes the old name of this one if it cannot stay. */
  chooseAxis(axis) {
    const names = this.pickers.map(({ value }) => value);
    const partners = this.map?.offered.find(({ name }) => name === names[axis])?.partners ?? [];
    const wanted = [names[1 - axis], this.map?.axes[axis].name ?? "", ...partners];
    names[1 - axis] = wanted.find((name) => partners.includes(name)) ?? "";
    this.choose({ x: names[0], y: names[1] });
  }

  /** @param {{ x?: string, y?: string, measure?: Measure }} choice */
  choose(choice) {
    this.choices[this.algorithm] = { ...this.choices[this.algorithm], ...choice };
    sessionStorage.setItem(KEY, JSON.stringify(this.choices));
    this.node.dataset.state = "stale";
    this.fill();
  }

  paint() {
    const size = this.area.getBoundingClientRect();
    if (!this.map || !size.width) return;
    const { known, measure, ramp } = this;
    const frame = new CellGrid(this.map.axes, size);
    const grid = known.length ? filled(known, frame.columns, frame.rows) : null;
    const cells = grid && cellsPicture(frame, grid, measure, ramp);
    setChildren(this.picture, cells, ticksPicture(frame, this.map.axes));
    const [low, high] = rangeOf(known, measure);
    const style = `background: linear-gradient(to right, ${ramp})`;
    const beyond = known.some((cell) => (cell[measure] ?? 0) > high) ? "+" : "";
    setChildren(this.scale, String(low), el("span", { class: "ramp", style }), high + beyond);
    this.frame = frame;
    this.mark();
    if (!this.area.matches(":hover, :focus-visible")) this.read(null);
  }

  /** Where the sliders stand, in cells. */
  place() {
    if (this.hand) return [this.hand.column, this.hand.row];
    const [column, row = 0] = (this.map?.axes ?? []).map((axis) => {
      const value = this.values[axis.parameter];
      // Volumes that were never moved are all 1.
      return placeOf(axis, Array.isArray(value) ? (value[axis.part ?? 0] ?? 1) : value);
    });
    return [column, row];
  }

  mark() {
    if (!this.frame) return;
    const [column, row] = this.place();
    this.marker.hidden = false;
    this.marker.style.translate = `${this.frame.x(column + 0.5)}px ${this.frame.y(row + 0.5)}px`;
  }

  /** @param {Place | null} cell The sliders take its very values, so they give what it shows. */
  moveTo(cell) {
    if (!cell || !this.map) return;
    const steps = [cell.column, cell.row];
    this.read(cell);
    if (String(steps) === String(this.place())) return;
    const values = structuredClone(this.map.held);
    this.map.axes.forEach(({ parameter, part, stops }, axis) => {
      const whole = values[parameter];
      if (Array.isArray(whole)) whole[part ?? 0] = stops[steps[axis]];
      else values[parameter] = stops[steps[axis]];
    });
    this.hand = cell;
    this.mark();
    this.session.move(values);
  }

  letGo() {
    if (this.hand) this.session.release();
  }

  /** @param {Place | null} place With none, the line is the outline's key. */
  read(place) {
    if (!this.map) return;
    if (!place) {
      const any = this.known.some((cell) => cell.same) || this.node.dataset.state !== "complete";
      const words = any ? "Same clusters as on show" : "No cell has the clusters on show";
      setChildren(this.readout, any && el("span", { class: "outline" }), words);
      return;
    }
    const steps = [place.column, place.row];
    const where = this.map.axes.map(
      ({ symbol, stops }, axis) => `${symbol} = ${stopText(stops[steps[axis]])}`,
    );
    const cell = this.known.find(({ column, row }) => column === steps[0] && row === steps[1]);
    setText(this.readout, `${where.join(", ")}: ${this.wordsFor(cell)}`);
  }

  /** @param {import("./sweep-types.js").MapCell | undefined} cell */
  wordsFor(cell) {
    if (!cell) return "not tried yet";
    if (cell.n_clusters === null) return "no result";
    const count = counted(cell.n_clusters, "cluster");
    const { measure } = this;
    const words = cell.same ? `the same ${count}` : count;
    const name = measure === "ari" ? "ARI" : measure;
    return measure === "n_clusters" ? words : `${words}, ${name} ${score(cell[measure])}`;
  }
}
