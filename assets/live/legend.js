// The keys to the plot: what the colours of the windows mean, and what the contours mean.
import { el, onChangeOnly, setChildren, svg } from "./dom.js";
import { rampFor } from "./drawing.js";
import { glyph, outline, themeOf } from "./palette.js";
import { score } from "./scales.js";

const MOST_NAMED = 14;

export function clusterColouring({ labels, slots }) {
  return { codes: labels, slots, names: slots.map((_, cluster) => `Cluster ${cluster}`), byCluster: true };
}

export function classColouring({ classCodes, classes }) {
  return { codes: classCodes, slots: classes.map((_, code) => code), names: classes };
}

function mapCaption({ nOffered, axes, nouns }, drawnRight) {
  if (axes) return "";
  const share = drawnRight == null ? "" : ` · ${Math.floor(100 * drawnRight)}% of ${nouns.point}s lie in their own cluster’s region`;
  return `Sammon map of ${nOffered.toLocaleString("en")} features${share}`;
}

const rampBar = (ramp) => el("span", { class: "ramp", style: `background: linear-gradient(to right, ${ramp})` });

export class Legend {
  constructor() {
    this.groups = el("div", { class: "groups" });
    this.scale = el("span", { class: "scale" });
    this.caption = el("span", { class: "muted" });
    this.foot = el("div", { class: "foot" }, this.scale, this.caption);
    this.showGroups = onChangeOnly((content) => setChildren(this.groups, groupKeys(content)));
    this.showScale = onChangeOnly(({ title, floor, ramp }) => setChildren(this.scale, title, ` ${floor}`, rampBar(ramp), "1"));
  }

  show({ scene, picture, colouring }, drawnRight, draft) {
    const { palette } = scene;
    if (!draft || !this.ramp) this.ramp = rampFor(palette, themeOf(this.foot)); // it forces a layout
    const { ramp } = this;
    // Clusters are numbered at their stars, so they need no key.
    const names = colouring.byCluster ? [] : (colouring.names ?? []);
    this.showGroups({ palette, ramp, names, slots: names.length ? colouring.slots : [], ends: colouring.ends, roles: !!picture.density, marks: (scene.anyLabelled ??= scene.labelled.some(Boolean)) });
    const floor = Math.max(0, 1.5 * picture.levels[0] - 0.5 * picture.levels[1]);
    const title = picture.alone === null ? picture.meaning : `${picture.meaning} in cluster ${picture.alone}`;
    this.showScale({ title, floor: floor < 0.005 ? "0" : score(floor), ramp });
    if (!draft || scene.id !== this.sceneId) this.caption.textContent = mapCaption(scene, drawnRight);
    this.sceneId = scene.id;
  }
}

function groupKeys({ palette, ramp, names, slots, ends, roles, marks }) {
  const key = (mark, name) => el("span", { class: "key" }, mark, el("span", {}, name));
  const cross = svg("svg", { viewBox: "-7 -7 14 14", class: "glyph" }, svg("path", { d: outline("x", 3.4), fill: palette.neutral }));
  return [
    names.slice(0, MOST_NAMED).map((name, code) => key(glyph(palette, slots[code]), name)),
    names.length > MOST_NAMED && el("span", { class: "muted" }, `and ${names.length - MOST_NAMED} more: point at a mark to name it`),
    ends && el("span", { class: "key" }, ends[0], rampBar(ramp), ends[1]),
    marks && key(glyph(palette, -1, { stroke: "currentColor", "stroke-width": 1.4 }), "labelled"),
    roles && [
      key(glyph(palette, -1), "core"),
      key(glyph(palette, -1, { fill: "none", stroke: palette.neutral, "stroke-width": 1.5 }), "border"),
      key(cross, "noise"),
    ],
  ];
}
