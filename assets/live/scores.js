// Three scores in view, and one press away the others, with the table of classes against clusters.
import { button, el, onChangeOnly, refill, setChildren, setText } from "./dom.js";
import { colourOf, glyph } from "./palette.js";
import { counted, score } from "./scales.js";

const STABILITY_HELP =
  "EFDSE, from 0 to 1: the clusters are found again in random three quarters of the data. A " +
  "cluster holds if its outline comes back in the same place, which is a score of 0.8 or more.";
const SCORE_NAMES = "Above, stability is EFDSE, separation the silhouette, and agreement the adjusted Rand index (ARI).";
const MOST_LISTED = 40;
// Nobody reads numbers faster, and laying out the table costs more than painting the map.
const BETWEEN_DRAFTS_MS = 330;

const tile = ({ name, value, reading, help }) =>
  el("div", { class: "tile", title: help, "data-score": name }, el("span", {}, name), el("b", {}, score(value)), el("small", {}, reading));

const entry = ({ name, value, reading, help }) => el("div", { title: help }, el("dt", {}, name, reading && `: ${reading}`), el("dd", {}, score(value)));

class StabilityTile {
  constructor() {
    this.value = el("b", {}, "–");
    this.words = el("small");
    this.node = el("div", { class: "tile stability", title: STABILITY_HELP, "data-score": "Stability" }, el("span", {}, "Stability"), this.value, this.words);
    this.others = el("dl");
    this.notice = el("p", { class: "notice", hidden: true });
    this.stale();
  }

  stale(status = "out of date") {
    this.node.dataset.state = this.others.dataset.state = this.notice.dataset.state = "stale";
    setText(this.words, status);
  }

  show({ error, value, reading, others, notice }) {
    this.node.dataset.state = this.others.dataset.state = this.notice.dataset.state = "fresh";
    this.value.textContent = score(value);
    this.words.textContent = error ? "not scored" : reading;
    this.notice.textContent = error ?? notice;
    this.notice.hidden = !this.notice.textContent;
    setChildren(this.others, others?.map(entry));
  }
}

export class Scores {
  /** `showAlone(slot)` is called when a cluster's heading is pressed. `details` holds the rest. */
  constructor(showAlone) {
    this.stability = new StabilityTile();
    this.tiles = el("div", { class: "live-tiles" });
    this.notices = el("div", { role: "status", class: "notices" });
    this.caveat = el("p", { class: "muted caveat" });
    const tiles = el("div", { class: "tiles" }, this.stability.node, this.tiles);
    this.node = el("section", { class: "scores", "aria-label": "Scores" }, tiles, this.caveat, this.notices, this.stability.notice);
    this.title = el("h2");
    this.table = el("div", { class: "counts" });
    this.others = el("dl");
    this.details = el("div", { class: "details" }, this.title, this.table, el("h2", {}, "More scores"), el("div", {}, this.stability.others, this.others), el("p", { class: "muted" }, SCORE_NAMES));
    this.showNotices = onChangeOnly((notices) => setChildren(this.notices, notices.map((each) => el("p", { class: "notice" }, each))));
    this.showTable = onChangeOnly((content) => refill(this.table, (content.counts ? classTable : clusterList)(content, showAlone)));
  }

  show({ scores, picture, draft }, { classes, palette, nouns }) {
    if (draft && !scores.rescored && picture.slots.length === this.count && performance.now() - this.shownAt < BETWEEN_DRAFTS_MS) return;
    Object.assign(this, { shownAt: performance.now(), count: picture.slots.length });
    const { slots, sizes, alone } = picture;
    setChildren(this.tiles, scores.tiles.map(tile));
    setChildren(this.others, scores.others?.map(entry));
    setChildren(this.title, counted(slots.length, "cluster"), el("small", {}, slots.length ? "press one to see it alone" : ""));
    this.showTable({ classes, palette, nouns, slots, sizes, alone, counts: scores.counts, classSizes: scores.classSizes, recall: scores.recall });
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
      { title: `${name}: ${Math.round(100 * recall[code])}% of ${counted(classSizes[code], content.nouns.point)} in its own cluster` },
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
    const size = el("span", { class: "size", title: counted(sizes[cluster], content.nouns.point) }, bar, sizes[cluster].toLocaleString("en"));
    return el("div", { class: "row" }, clusterButton(content, cluster, `Cluster ${cluster}`, showAlone), size);
  });
  return [rows, sizes.length > MOST_LISTED && el("p", { class: "muted" }, `and ${sizes.length - MOST_LISTED} more`)];
}
