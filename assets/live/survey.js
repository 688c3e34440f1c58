// The map of results over the main parameters. Pressing it sets them, and a marker follows them.
import { el, setChildren, svg } from "./dom.js";
import { rampColour } from "./palette.js";
import { scaleOf, threeDigits, tidy } from "./scales.js";

const MARGIN = { left: 34, right: 40, top: 6, bottom: 18 };
const HEAT_GAP = 34;
const COMPACTNESS = "Xie-Beni";

export class SurveyMap {
  constructor(session) {
    this.session = session;
    this.title = el("b");
    this.readout = el("span", { class: "readout" });
    this.chart = svg("svg", {
      role: "img",
      onpointerdown: (event) => {
        this.chart.setPointerCapture(event.pointerId);
        this.point(event);
      },
      onpointermove: (event) => this.point(event),
      onlostpointercapture: () => session.release(),
      onpointerleave: () => this.mark(),
    });
    this.node = el("div", { class: "survey" }, el("div", { class: "head" }, this.title, this.readout), el("div", { class: "area" }, this.chart));
    this.sizes = new ResizeObserver(() => this.draw());
    this.sizes.observe(this.chart.parentNode);
  }

  /** Called with every frame. A map of another algorithm or other data is dropped at once. */
  follow({ algorithm, parameters }, scene) {
    if (this.subject !== algorithm + scene.layout) {
      Object.assign(this, { subject: algorithm + scene.layout, survey: null, palette: scene.palette });
      this.title.textContent = "Mapping the settings…";
      this.readout.replaceChildren();
      this.chart.replaceChildren();
    }
    this.parameters = Object.fromEntries(parameters.map((each) => [each.name, each]));
    this.mark();
  }

  show(survey) {
    this.survey = survey.xs?.length ? survey : null;
    this.title.textContent = survey.error ?? survey.title;
    this.chart.setAttribute("aria-label", `${this.title.textContent}: press it to set the sliders`);
    this.draw();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.chart.parentNode;
    if (!this.survey || !width) return;
    const { x, xs, y, ys, series } = this.survey;
    const [top, bottom] = [MARGIN.top, height - MARGIN.bottom];
    const panelWidth = y ? (width - MARGIN.left - HEAT_GAP - 6) / 2 : width - MARGIN.left - MARGIN.right;
    this.across = cells(xs, this.parameters[x].scale, 0, panelWidth);
    this.up = y && cells(ys, "log", bottom, top);
    this.lefts = y ? [MARGIN.left, MARGIN.left + panelWidth + HEAT_GAP] : [MARGIN.left];
    Object.assign(this, { top, bottom, panelWidth, markers: [] });
    const bodies = y ? Object.keys(series).map((name) => this.heat(name)) : [this.curves()];
    const panels = bodies.map((body, i) => {
      this.markers[i] = y ? svg("circle", { r: 5, class: "marker" }) : svg("line", { y1: top - 3, y2: bottom, class: "marker" });
      return svg("g", { transform: `translate(${this.lefts[i]})` }, body, this.axis(), this.markers[i]);
    });
    setChildren(this.chart, panels);
    this.mark();
  }

  axis() {
    const { x, xs } = this.survey;
    const parameter = this.parameters[x];
    const every = Math.ceil((xs.length * (parameter.kind === "integer" ? 24 : 64)) / this.panelWidth);
    const labelled = xs.filter((_, i) => i % every === Math.floor((every - 1) / 2));
    const labels = labelled.map((value) => label(tidy(parameter, value), this.across.at(value), this.bottom + 13));
    return [labels, label(parameter.symbol, -8, this.bottom + 13, "end", "symbol")];
  }

  curves() {
    const { xs, series } = this.survey;
    const [name, values] = Object.entries(series)[0];
    const plateaus = name === "Clusters" ? runs(values) : [];
    const bands = plateaus.map(([first, last], i) => {
      const [left, right] = [this.across.edge(first), this.across.edge(last + 1)];
      const band = svg("rect", { x: left, y: this.top, width: right - left, height: this.bottom - this.top, class: i % 2 ? "band" : "band odd" });
      return [band, right - left > 13 && label(values[first], (left + right) / 2, this.top + 12, "middle", "count")];
    });
    const curve = (numbers, kind, side, stepped) => {
      const known = numbers.filter((each) => each !== null && (kind === "linear" || each > 0));
      if (!known.length) return null;
      const low = Math.min(...known);
      const ends = [low, Math.min(Math.max(...known), kind === "log" ? 1000 * low : Infinity)];
      const scale = scaleOf(kind, ends);
      const level = (value) => this.bottom - 5 - scale.share(value) * (this.bottom - this.top - (plateaus.length ? 24 : 10));
      const corners = (value, i) => (stepped ? [this.across.edge(i), this.across.edge(i + 1)] : [this.across.at(xs[i])]).map((x) => [x, level(value)]);
      const points = numbers.flatMap((value, i) => (value === null ? [] : corners(value, i)));
      const [edge, anchor] = side === "first" ? [-5, "end"] : [this.panelWidth + 5, "start"];
      const marks = ends.map((end) => label(Number(end.toPrecision(2)), edge, level(end) + 3, anchor));
      return svg("g", { class: side }, svg("polyline", { points: points.join(" ") }), marks);
    };
    return [bands, curve(series[COMPACTNESS], "log", "second"), curve(values, "linear", "first", plateaus.length > 0)];
  }

  heat(name) {
    const { y, ys, series } = this.survey;
    const most = Math.max(3, ...series[name].flat());
    const fill = (value) => {
      if (name === "Noise") return { fill: "currentColor", opacity: 0.05 + 0.6 * value };
      if (value < 2) return { fill: "currentColor", opacity: 0.08 };
      return { fill: rampColour(this.palette.ramp, Math.log(value / 2) / Math.log(most / 2)), opacity: 0.6 };
    };
    const rows = series[name].map((values, row) =>
      runs(values).map(([first, last]) => {
        const [left, right, top, bottom] = [this.across.edge(first), this.across.edge(last + 1), this.up.edge(row + 1), this.up.edge(row)];
        return { left, right, top, bottom, value: values[first], named: name !== "Noise" && row % 2 === 1 && right - left > 16 };
      }),
    ).flat();
    return [
      rows.map(({ left, right, top, bottom, value }) =>
        svg("rect", { x: left, y: top, width: right - left, height: bottom - top, "shape-rendering": "crispEdges", ...fill(value) }),
      ),
      rows.filter(({ named }) => named).map(({ left, right, top, bottom, value }) => label(value, (left + right) / 2, (top + bottom) / 2 + 3.5, "middle", "count")),
      name === "Noise" && label("Noise: darker is more", this.panelWidth - 5, this.bottom - 6, "end"),
      [ys[0], ys.at(-1)].map((value) => label(value, -4, this.up.at(value) + 3, "end")),
      label(this.parameters[y].symbol, -8, (this.top + this.bottom) / 2 + 4, "end", "symbol"),
    ];
  }

  point(event) {
    if (!this.survey) return;
    const { x, xs, y, ys } = this.survey;
    const { left, top } = this.chart.getBoundingClientRect();
    const across = event.clientX - left;
    const column = this.across.nearest(across - (this.lefts.findLast((each) => each - HEAT_GAP / 2 <= across) ?? this.lefts[0]));
    const row = y && this.up.nearest(event.clientY - top);
    this.read(column, row);
    const values = { [x]: tidy(this.parameters[x], xs[column]), ...(y && { [y]: ys[row] }) };
    const moved = Object.entries(values).some(([name, value]) => value !== this.parameters[name].value);
    if (this.chart.hasPointerCapture(event.pointerId) && moved) this.session.move(values);
  }

  mark() {
    if (!this.survey) return;
    const { x, y } = this.survey;
    const [across, up] = [this.across.at(this.parameters[x].value), y && this.up.at(this.parameters[y].value)];
    for (const marker of this.markers) marker.setAttribute("transform", `translate(${across} ${up || 0})`);
    this.read(this.across.nearest(across), y && this.up.nearest(up));
  }

  read(column, row) {
    const { x, xs, y, ys, series } = this.survey;
    const where = [[x, xs[column]], ...(y ? [[y, ys[row]]] : [])].map(([name, value]) => `${this.parameters[name].symbol} = ${tidy(this.parameters[name], value)}`);
    const parts = Object.entries(series).map(([name, values], i) => {
      const value = y ? values[row][column] : values[column];
      const text = value === null ? "–" : name === "Noise" ? `${Math.round(100 * value)}%` : threeDigits(value);
      return el("span", { class: y ? null : ["first", "second"][i] }, `${name} ${text}`);
    });
    const place = where.join(", ");
    if (this.readout.textContent !== place + parts.map((part) => part.textContent).join("")) setChildren(this.readout, el("span", {}, place), parts);
  }
}

/** An axis with a cell for each value, from pixel `start` to `end`. */
function cells(values, kind, start, end) {
  const half = (end - start) / values.length / 2;
  const scale = scaleOf(kind, [values[0], values.at(-1)]);
  const at = (value) => start + half + scale.share(value) * (end - start - 2 * half);
  const places = values.map(at);
  return {
    at,
    edge: (i) => (i === 0 ? start : i === values.length ? end : (places[i - 1] + places[i]) / 2),
    nearest: (pixel) => places.reduce((best, place, i) => (Math.abs(place - pixel) < Math.abs(places[best] - pixel) ? i : best), 0),
  };
}

/** [first, last] of each stretch of equal values. */
function runs(values) {
  const starts = values.flatMap((value, i) => (value === values[i - 1] && i ? [] : [i]));
  return starts.map((first, i) => [first, (starts[i + 1] ?? values.length) - 1]);
}

const label = (text, x, y, anchor = "middle", kind = null) => svg("text", { x, y, "text-anchor": anchor, class: kind }, String(text));
