// Under the map while labelling: what is selected, and the label to give it.
import { button, el, onChangeOnly, setChildren, setText } from "./dom.js";
import { glyph } from "./palette.js";
import { counted } from "./scales.js";

/** @import { Scene } from "./types.js" */

const LONGEST_LABEL = 60;
const HOW = "Draw round points, or press them. By keyboard: arrows, Space, then L.";

export class LabelBar {
  /**
   * @param {{
   *   give: (label: string, recordings: boolean) => void,
   *   widen: () => void,
   *   clear: () => void,
   *   close: () => void,
   * }} on
   */
  constructor(on) {
    this.status = el("span", { role: "status" });
    /** @type {HTMLInputElement} */
    this.box = el("input", {
      type: "text",
      "aria-label": "Label",
      placeholder: "Label, such as healthy",
      maxlength: LONGEST_LABEL,
      oninput: () => this.enable(),
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Enter" && !event.isComposing) this.usual.click();
      },
    });
    const give = (/** @type {boolean} */ whole) => () => on.give(this.box.value.trim(), whole);
    this.windows = button("", "Only these points take the label.", give(false));
    this.recordings = button("", "Their whole recordings take the label.", give(true));
    this.usual = this.windows;
    this.widen = button("Whole cluster", "Select all of these points’ clusters.", on.widen);
    this.unlabel = button("Unlabel", "Take away the labels given to these points.", () =>
      on.give("", this.usual === this.recordings),
    );
    this.clear = button("Deselect", "Select nothing.", on.clear);
    const known = el("div", { class: "chips" });
    this.showKnown = onChangeOnly((/** @type {Pick<Scene, "classes" | "palette">} */ scene) => {
      const chips = scene.classes.map((name, code) =>
        button([glyph(scene.palette, code), " ", name], "Use this label.", () => {
          this.box.value = name;
          this.enable();
          this.usual.focus();
        }),
      );
      setChildren(known, chips);
    });
    const done = button("Done", "Stop labelling.", on.close);
    const tools = el("div", { class: "chips" }, this.widen, this.unlabel, this.clear, done);
    /** @type {HTMLElement} */
    this.node = el(
      "div",
      {
        class: "label-bar",
        role: "group",
        "aria-label": "Labelling",
        hidden: true,
        onkeydown: (/** @type {KeyboardEvent} */ event) => {
          if (event.key === "Escape") on.close();
        },
      },
      el("div", { class: "line" }, this.status, tools),
      el("div", { class: "line" }, this.box, this.windows, this.recordings),
      known,
    );
    this.count = 0;
  }

  /**
   * With a recording that was `asked` about, Enter labels the whole of it.
   * @param {Scene} scene
   * @param {Set<number>} rows
   * @param {string} asked
   */
  show({ classes, palette, fileCodes, labelled, nouns }, rows, asked) {
    const files = counted(new Set(Array.from(rows, (row) => fileCodes[row])).size, nouns.group);
    const windows = counted(rows.size, nouns.point);
    this.recordings.hidden = nouns.group === nouns.point;
    const chosen = this.recordings.hidden ? windows : `${windows} of ${files}`;
    const selected = asked ? `What state is ${asked} in?` : `${chosen} selected`;
    setText(this.status, rows.size ? selected : HOW);
    this.windows.textContent = `Label ${rows.size ? windows : `${nouns.point}s`}`;
    this.recordings.textContent = `Label ${rows.size ? files : `${nouns.group}s`}`;
    this.usual = asked ? this.recordings : this.windows;
    this.widen.hidden = this.clear.hidden = !rows.size;
    this.unlabel.hidden = ![...rows].some((row) => labelled[row]);
    this.count = rows.size;
    this.showKnown({ classes, palette });
    this.enable();
  }

  enable() {
    for (const each of [this.windows, this.recordings]) {
      each.disabled = !this.count || !this.box.value.trim();
      each.classList.toggle("primary", each === this.usual);
    }
  }
}
