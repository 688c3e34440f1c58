// A lesson's frames while the hand moves. The engine redraws the server's last frame, and since a
// sheet has few points, it runs the whole fit each time.
import { range } from "../engine/algebra.js";
import { Drafter } from "../engine/drafter.js";
import { fuzzyPartition, pictureOf } from "../engine/picture.js";
import { growth, replay } from "../engine/replay.js";
import { agreementOf } from "../engine/scores.js";
import { drawnStart } from "../engine/starts.js";
import { colourOf } from "../live/palette.js";
import { EXTRAS } from "./extras.js";
import { dots, lines, PAPER, readout, star } from "./sketching.js";

/** @import { Inputs, Model, Partition, Picture, Values } from "../engine/types.js" */
/** @import { Answer, Readouts, Panel, Result, Settings } from "./types.js" */

const LAST = -1;

export class LessonDrafts {
  /** @type {Answer | null} */
  base = null;
  /** For each picture of clusters. @type {Drafter[]} */
  drafters = [];

  /** @param {Record<string, unknown>} values */
  canDraw(values) {
    const { base } = this;
    const isLocal = (/** @type {string} */ name) =>
      String(values[name]) === String(base?.values[name]) || base?.drafting?.local.includes(name);
    if (!base?.drafting || !Object.keys(base.values).every(isLocal)) return false;
    // Another number of starts is another number of clusters.
    const [now, before] = [values, base.values].map(
      ({ starts }) => String(starts).split(",").length,
    );
    return now === before || (before === 1 && now === 2 * this.nStarts);
  }

  get nStarts() {
    const counts = (this.base?.rows[0].flat() ?? []).map(
      ({ handles }) => handles.filter(({ name }) => name === "starts").length,
    );
    return Math.max(...counts);
  }

  /** @param {Record<string, unknown>} own The values of the lesson's controls. @returns {Answer} */
  draw(own) {
    const base = /** @type {Answer} */ (this.base);
    const drafting = /** @type {NonNullable<Answer["drafting"]>} */ (base.drafting);
    const values = { ...drafting.values, ...own };
    const rows = base.rows.map((row) =>
      row.map((column) => column.map((each) => copyOf(each, own))),
    );
    const panels = rows.flat(2);
    const pictures = panels.filter(({ parts }) => parts.scene);
    const others = panels.filter(({ parts }) => !parts.scene);
    const sandbox = drafting.exhibit === "sandbox";
    /** @type {Readouts} */
    const readouts = Object.fromEntries(
      Object.keys(own).map((name) => [name, { text: String(own[name]) }]),
    );
    let steps = 0;
    for (const [i, panel] of pictures.entries()) {
      const { engine } = panel.parts;
      if (!engine) {
        steps = Math.max(steps, panel.parts.lastStep ?? 0);
        continue;
      }
      const drafter = this.drafterFor(i, engine);
      const result =
        sandbox && engine.model.prototypes
          ? replayed(drafter, panel, values, others[i])
          : fitted(drafter, panel, values);
      if (sandbox) steps = Math.max(steps, result.last ?? grown(result, others[i]));
      if (i === pictures.length - 1) {
        const beside = () => /** @type {Panel} */ (others.shift());
        for (const extra of drafting.extras) EXTRAS[extra](result, values, beside);
      }
      Object.assign(result.readouts, scoresOf(result, drafting.scoreWords));
      for (const [key, each] of Object.entries(result.readouts))
        readouts[i ? `versus_${key}` : key] = each;
    }
    return {
      ...base,
      draft: true,
      rows,
      values: own,
      notice: "",
      steps: sandbox ? steps : null,
      formulas: base.formulas.map((formula) =>
        formula.replace(/(data-name="(\w+)" class="now">)[^<]*/g, (old, start, name) =>
          readouts[name] ? start + readouts[name].text.replace("<", "&lt;") : old,
        ),
      ),
      readings: base.readings.map((each) => ({ ...each, ...readouts[each.key] })),
    };
  }

  /** @param {number} i @param {{ inputs: Inputs, model: Model }} engine */
  drafterFor(i, { inputs, model }) {
    const known = this.drafters[i];
    if (known?.inputs.id !== inputs.id || known.model.algorithm !== model.algorithm) {
      this.drafters[i] = new Drafter(inputs, model);
    }
    return Object.assign(this.drafters[i], { model, previous: null });
  }
}

/** With its handles where the values put them. @param {Panel} panel @param {Record<string, any>} values */
function copyOf(panel, values) {
  const handles = panel.handles.map((handle) =>
    ["probe", "focal_point"].includes(handle.name)
      ? { ...handle, at: values[handle.name] ?? handle.at }
      : handle,
  );
  return { ...panel, handles, parts: { ...panel.parts } };
}

/** Those that the drafter's algorithm has. @param {Drafter} drafter @param {Record<string, any>} values @returns {Values} */
const ownValues = ({ model }, values) =>
  Object.fromEntries(
    Object.entries(model.values).map(([name, old]) => [name, values[name] ?? old]),
  );

/**
 * @param {Drafter} drafter @param {Partition} partition @param {Picture} picture @param {Panel} panel
 * @returns {Result & { last?: number }}
 */
function resultOf(drafter, partition, picture, panel) {
  const starred = partition.prototypes ? picture.centres : [];
  panel.parts.stars = starred.map((at, j) => star(at, panel.parts.scene.palette, picture.slots[j]));
  panel.parts.picture = { ...picture, centres: [] };
  panel.marks = [];
  return { drafter, partition, picture, panel, readouts: {} };
}

/** @param {Drafter} drafter @param {Panel} panel @param {Settings} values */
function fitted(drafter, panel, values) {
  const { picture } = drafter.complete(ownValues(drafter, values));
  return resultOf(drafter, /** @type {Partition} */ (drafter.shown?.partition), picture, panel);
}

/**
 * A fit from the sandbox's starts, at one of its steps, as in exhibits/sandbox.py.
 * @param {Drafter} drafter @param {Panel} panel @param {Settings} values @param {Panel} progress
 */
function replayed(drafter, panel, values, progress) {
  const [{ points, plane, inputs }, task] = [drafter, drafter.taskOf(ownValues(drafter, values))];
  const starts = values.starts.length
    ? range(task.count).map((j) => Float64Array.from(values.starts.slice(2 * j, 2 * j + 2)))
    : drawnStart(points, task.count, inputs.draws, 0).map(({ centre }) => centre);
  const film = replay(points, starts, task, inputs.spread);
  const last = film.length - 1;
  const at = values.step === LAST ? last : Math.min(values.step, last);
  const { prototypes, names, phase, objective } = film[at];
  const partition = fuzzyPartition(points, plane.grid, prototypes, task.rule.m);
  const labels = inputs.standIns.map((row) => partition.labels[row]);
  const picture = pictureOf(partition, plane, { labels, slots: names }, null);
  const result = resultOf(drafter, partition, picture, panel);
  panel.note = [`step ${at} of ${last}`, phase].filter(Boolean).join(" · ");
  for (const [name, start] of starts.entries()) {
    const trail = film
      .slice(0, at + 1)
      .flatMap((each) => each.prototypes[each.names.indexOf(name)] ?? [])
      .map(({ centre }) => centre);
    const [kept, stroke] = [names.includes(name), colourOf(panel.parts.scene.palette, name)];
    panel.marks.push(
      lines([trail], { stroke: PAPER, width: 5, opacity: kept ? 0.8 : 0 }),
      lines([trail], { stroke, width: 2.4, opacity: kept ? 1 : 0.4 }),
      dots(trail.slice(0, -1), 2.6, { fill: PAPER, stroke, width: 1.6, opacity: kept ? 1 : 0.3 }),
    );
    panel.handles[name] = { ...panel.handles[name], at: [...start] };
  }
  chart(
    progress,
    film.map((each) => each.objective),
    at,
  );
  return { ...result, last, readouts: { objective: readout(objective, 3) } };
}

/** Charts how density clusters grew, and gives the number of steps. @param {Result} result @param {Panel} progress */
function grown({ drafter, partition, panel, readouts }, progress) {
  if (!drafter.densityFits || !partition.density) return 0;
  const counts = growth(drafter.densityFits, partition, drafter.inputs.standIns);
  const last = counts.length - 1;
  chart(progress, counts, last);
  panel.note = `step ${last} of ${last} · × is noise`;
  readouts.r = readout(partition.density.radius, 3);
  return last;
}

/** @param {Panel} progress @param {number[]} amounts @param {number} at */
function chart(progress, amounts, at) {
  const [places, [whole, sofar, now]] = [amounts.map((each, i) => [i, each]), progress.marks];
  const [last, top] = [Math.max(1, amounts.length - 1), Math.max(...amounts) || 1];
  progress.bounds = [-0.04 * last, 1.06 * last, -0.04 * top, 1.12 * top];
  progress.note = String(Number(amounts[at].toPrecision(4)));
  progress.marks = [
    lines([places], whole.look),
    lines([places.slice(0, at + 1)], sofar.look),
    dots([places[at]], 4.5, now.look),
  ];
}

/** @param {Result} result @param {Record<"ari" | "top", [number, string][]>} scoreWords */
function scoresOf({ drafter: { inputs }, partition, picture: { labels, slots } }, scoreWords) {
  /** @param {"ari" | "top"} key @param {number} value */
  const read = (key, value) => ({
    ...readout(value),
    words: scoreWords[key].find(([least]) => value >= least)?.[1],
  });
  const noise = labels.filter((cluster) => cluster < 0).length / labels.length;
  /** @type {Readouts} */
  const readouts = {
    clusters: readout(slots.length, 0),
    noise: { text: `${Math.round(100 * noise)}%` },
  };
  if (partition.meanTop) readouts.sureness = read("top", partition.meanTop());
  if (inputs.nClasses > 1) {
    readouts.ari = read(
      "ari",
      agreementOf(inputs.classCodes, inputs.nClasses, labels, slots.length).ari,
    );
  }
  return readouts;
}
