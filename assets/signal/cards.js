// The cards beside the charts: the verdict, the measurement checks, and where the cursor stands.
import { button, el, onChangeOnly, setChildren } from "../live/dom.js";
import { choice } from "./fields.js";
import { snapped } from "./peaks.js";
import { frequencyAxis, knownMarks, written } from "./pictures.js";
import { tidy } from "./zooming.js";

/** @import { Field } from "./fields.js" */
/** @import { Model } from "./model.js" */
/** @import { Verdict, Known } from "./types.js" */

// Rolling elements slip, so their lines lie this near to where the geometry puts them.
const SLIP = 0.02;

/** @param {Model} model @returns {Field} */
export function verdictCard(model) {
  const node = el("section", { class: "card verdict", "aria-label": "Diagnosis" });
  const show = onChangeOnly((/** @type {Omit<Verdict, "profile"> | string} */ verdict) => {
    if (typeof verdict === "string") return setChildren(node, el("p", { class: "muted" }, verdict));
    const named = verdict.evidence.filter(({ hz }) => hz);
    const lines = named.map(({ name, channel, band, whitened, hz, sidebands }) =>
      button(name, "Show its lines, in the channel and band where they were found.", () =>
        model.set({
          channel,
          band,
          whiten: whitened ? "on" : "off",
          cursor: tidy(hz),
          sidebands: tidy(sidebands),
          time: null,
          envelope: null,
        }),
      ),
    );
    setChildren(
      node,
      el(
        "h2",
        {},
        verdict.name ?? "What do you find?",
        !verdict.checks.length && el("small", {}, "✓ measurement checks passed"),
      ),
      verdict.checks.map(({ advice }) => el("p", { class: "notice" }, advice)),
      el("p", {}, verdict.reading),
      lines.length > 1 && el("div", { class: "chips" }, "Show", lines),
    );
  });
  return {
    node,
    show() {
      const { answers, errors } = model;
      const waiting = errors.about ? "" : "Looking for faults…";
      show(answers.verdict ? { ...answers.verdict, profile: null } : (errors.verdict ?? waiting));
    },
  };
}

/** @param {Model} model */
function cursorWords(model) {
  const { hz } = model.cursor;
  if (!hz) return ["", "Click a peak to mark its harmonics."];
  const units = [
    `${written(hz, 5)} Hz`,
    model.shaft && `${written(hz / (model.held ?? model.shaft))}×`,
    `${written(60 * hz)} CPM`,
  ];
  const [nearest] = knownMarks(model)
    .map(({ at, label }) => ({
      label,
      multiple: Math.max(1, Math.round(hz / at)),
      off: hz / at / Math.max(1, Math.round(hz / at)) - 1,
    }))
    .filter(
      ({ off, multiple, label }) =>
        Math.abs(off) < SLIP && multiple <= (label === "1×" ? 10 : label === "FTF" ? 1 : 4),
    )
    .sort((a, b) => Math.abs(a.off) * a.multiple - Math.abs(b.off) * b.multiple);
  if (!nearest) return [units.filter(Boolean).join(" · "), ""];
  const { label, multiple, off } = nearest;
  const name = multiple === 1 ? label : label === "1×" ? `${multiple}×` : `${multiple} × ${label}`;
  const percent = Math.abs(100 * off).toFixed(1);
  return [
    units.filter(Boolean).join(" · "),
    percent === "0.0" ? `on ${name}` : `${percent}% ${off > 0 ? "above" : "below"} ${name}`,
  ];
}

/** @param {Model} model @returns {Field} */
export function cursorCard(model) {
  const known = () => model.answers.about?.known ?? [];
  /** @param {Known} each */
  const hzOf = ({ hz, order }) => hz ?? (order ?? 0) * model.shaft;
  /** @param {Known} each */
  const goTo = (each) => {
    const { curve, pace = 1 } = model.answers.envelope ?? {};
    const at = each.hz ?? hzOf(each) * pace;
    const hz = curve ? curve.start + snapped(curve, at - curve.start, SLIP * at) : at;
    model.set({ cursor: tidy(hz / pace), sidebands: tidy(each.spacing * model.shaft) });
  };
  /** @returns {[string, string][]} */
  const spacings = () => {
    const { sidebands } = model.cursor;
    const usual = knownMarks(model).filter(({ label }) => label === "1×" || label === "FTF");
    const same = usual.find(({ at }) => Math.abs(sidebands / at - 1) < SLIP);
    const own = sidebands && !same ? [{ at: sidebands, label: `${written(sidebands)} Hz` }] : [];
    const offered = [...usual, ...own].map(
      (each) =>
        /** @type {[string, string]} */ ([
          String(each === same ? sidebands : each.at),
          `Sidebands ${each.label}`,
        ]),
    );
    return [["0", "No sidebands"], ...offered];
  };
  const sidebands = choice(
    "Sidebands’ spacing",
    spacings,
    () => String(model.cursor.sidebands),
    (hz) => model.set({ cursor: tidy(model.cursor.hz), sidebands: tidy(Number(hz)) }),
  );
  const clear = button("×", "Remove the cursor", () => model.set({ cursor: 0, sidebands: null }), {
    "aria-label": "Remove the cursor",
    class: "square",
  });
  const [words, chips] = [el("p", { "aria-live": "polite" }), el("div", { class: "chips" })];
  const estimated = el("p", { class: "muted" }, "Estimated from the bearing’s size.");
  const showWords = onChangeOnly((/** @type {string[]} */ [where, what]) =>
    setChildren(words, el("b", {}, where), " ", el("span", { class: "muted" }, what)),
  );
  const showChips = onChangeOnly((/** @type {[Known, string][]} */ marks) => {
    const buttons = marks.map(([each, value]) =>
      button(
        [el("i", { style: `background:${each.colour}` }), each.name, el("small", {}, value)],
        `${each.help} Press to put the cursor there.`,
        () => goTo(each),
      ),
    );
    setChildren(
      chips,
      buttons.length
        ? buttons
        : el(
            "span",
            { class: "muted" },
            "BPFO, BPFI, BSF and FTF are marked once the speed is known and the bearing is given on Diagnose.",
          ),
    );
  });
  return {
    node: el(
      "section",
      { class: "card cursor", "aria-label": "Cursor" },
      el("header", {}, el("h2", {}, "Cursor"), sidebands.node, clear),
      words,
      chips,
      estimated,
    ),
    show() {
      const { factor } = frequencyAxis(model, [0, 1]);
      sidebands.show();
      sidebands.node.hidden = clear.hidden = !model.cursor.hz;
      estimated.title = model.answers.about?.estimated ?? "";
      estimated.hidden = !estimated.title;
      chips.hidden = !model.answers.about;
      showWords(cursorWords(model));
      showChips(
        known()
          .filter(hzOf)
          .map((each) => [each, written(factor * hzOf(each))]),
      );
    },
  };
}
