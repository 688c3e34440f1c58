// The scores beside the plot, and the table of classes against clusters.
import { button, el, onChangeOnly, refill, setChildren, setText } from "./dom.js";
import { colourOf, glyph } from "./palette.js";
import { counted, score } from "./scales.js";

const STABILITY_HELP =
  "Each cluster is outlined again from random three quarters of the windows. Anchored: how well " +
  "the outline returns to its place, from 0 to 1. Shape: the original EFDSE score, which ignores " +
  "place and size. Jaccard: how many of the same windows return.";
const MOST_LISTED = 40;
// Nobody reads numbers faster, and laying out the table costs more than painting the map.
const BETWEEN_DRAFTS_MS = 330;

export const tile = ({ name, value, reading, help }) =>
  el("div", { class: "tile", title: help, "data-score": name }, el("span", {}, name), el("b", {}, score(value)), el("small", {}, reading));

export class StabilityTile {
  constructor() {
    this.status = el("span", { class: "status" });
    this.value = el("b", {}, "–");
    this.words = el("span", { class: "words" });
    this.others = el("small", {}, "\u00a0");
    const head = el("div", { class: "head" }, el("span", {}, "Stability (EFDSE)"), this.status);
    const body = el("div", { class: "body" }, el("div", { class: "lead" }, this.value, this.words), this.others);
    this.node = el("div", { class: "stability", title: STABILITY_HELP, "data-score": "EFDSE" }, head, body);
    this.stale();
  }

  stale(status = "stale") {
    this.node.dataset.state = "stale";
    setText(this.status, status);
  }

  show({ error, anchored, worst, shape, jaccard, summary }) {
    this.node.dataset.state = "fresh";
    this.status.textContent = "";
    this.value.textContent = score(anchored);
    this.words.textContent = error ?? summary;
    this.others.textContent = error ? "\u00a0" : `Anchored; worst ${score(worst)} · shape ${score(shape)} · Jaccard ${score(jaccard)}`;
  }
}

export class Scores {
  /** `showAlone(slot)` is called when a cluster's heading is pressed. */
  constructor(showAlone) {
    this.stability = new StabilityTile();
    this.tiles = el("div", { class: "tiles" });
    this.notices = el("div", { role: "status", class: "notices" });
    this.title = el("h2");
    this.table = el("div", { class: "counts" });
    this.caveat = el("p", { class: "muted" });
    this.node = el("section", { class: "scores", "aria-label": "Scores" }, this.stability.node, this.tiles, this.notices, this.title, this.table, this.caveat);
    this.showNotices = onChangeOnly((notices) => setChildren(this.notices, notices.map((each) => el("p", { class: "notice" }, each))));
    this.showTable = onChangeOnly((content) => refill(this.table, (content.counts ? classTable : clusterList)(content, showAlone)));
  }

  show({ scores, picture, draft }, { classes, palette }) {
    if (draft && picture.slots.length === this.count && performance.now() - this.shownAt < BETWEEN_DRAFTS_MS) return;
    Object.assign(this, { shownAt: performance.now(), count: picture.slots.length });
    const { slots, sizes, alone } = picture;
    setChildren(this.tiles, scores.tiles.map(tile));
    setChildren(this.title, counted(slots.length, "cluster"), el("small", {}, slots.length ? "press one to see it alone" : ""));
    this.showTable({ classes, palette, slots, sizes, alone, counts: scores.counts, classSizes: scores.classSizes, recall: scores.recall });
    this.showNotices(scores.notices);
    setText(this.caveat, scores.caveat);
  }
}

function clusterButton({ palette, slots, alone }, cluster, label, showAlone) {
  const press = () => showAlone(cluster === alone ? null : slots[cluster]);
  const state = { "aria-pressed": String(cluster === alone), "aria-label": `Cluster ${cluster} alone` };
  return button([glyph(palette, slots[cluster]), label], `Show only the contours of cluster ${cluster}`, press, state);
}

/** Columns follow the classes, so that a good result is a diagonal. */
function classTable(content, showAlone) {
  const { classes, palette, slots, counts, classSizes, recall } = content;
  const mainClass = (cluster) => {
    const shares = counts.map((row, code) => row[cluster] / classSizes[code]);
    return shares.some(Boolean) ? shares.indexOf(Math.max(...shares)) : classes.length;
  };
  const order = slots.map((_, cluster) => cluster).sort((a, b) => mainClass(a) - mainClass(b));
  const noise = counts.map((row, code) => classSizes[code] - row.reduce((sum, each) => sum + each, 0));
  const cell = (count, code, slot) => {
    const tint = `color-mix(in srgb, ${colourOf(palette, slot)} ${Math.round(8 + (42 * count) / classSizes[code])}%, transparent)`;
    return el("td", { style: count ? `background: ${tint}` : null }, count || "");
  };
  const heads = order.map((cluster) => el("th", { scope: "col" }, clusterButton(content, cluster, String(cluster), showAlone)));
  const rows = classes.map((name, code) =>
    el(
      "tr",
      { title: `${name}: ${Math.round(100 * recall[code])}% of ${counted(classSizes[code], "window")} in its own cluster` },
      el("th", { scope: "row" }, glyph(palette, code), name),
      order.map((cluster) => cell(counts[code][cluster], code, slots[cluster])),
      noise.some(Boolean) && cell(noise[code], code, -1),
    ),
  );
  const corner = el("th", { class: "muted" }, "Class");
  const head = el("tr", {}, corner, heads, noise.some(Boolean) && el("th", { scope: "col", title: "Noise" }, "×"));
  return el("table", { "aria-label": "Windows of each class in each cluster", class: order.length > 8 && "dense" }, head, rows);
}

function clusterList(content, showAlone) {
  const { sizes, slots, palette } = content;
  const largest = Math.max(...sizes);
  const listed = sizes.map((_, cluster) => cluster).slice(0, MOST_LISTED);
  const rows = listed.map((cluster) => {
    const bar = el("span", { class: "bar", style: `width: ${(70 * sizes[cluster]) / largest}%; background: ${colourOf(palette, slots[cluster])}` });
    const size = el("span", { class: "size", title: counted(sizes[cluster], "window") }, bar, sizes[cluster].toLocaleString("en"));
    return el("div", { class: "row" }, clusterButton(content, cluster, `Cluster ${cluster}`, showAlone), size);
  });
  return [rows, sizes.length > MOST_LISTED && el("p", { class: "muted" }, `and ${sizes.length - MOST_LISTED} more`)];
}
