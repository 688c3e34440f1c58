// Rows of pictures. They are kept while the layout is, so that a drag survives each new frame.
import { el } from "../live/dom.js";
import { Figure } from "./figure.js";

export class Stage {
  constructor(state, tools) {
    Object.assign(this, { state, tools, figures: new Map(), rows: [] });
    this.node = el("section", { class: "pictures", "aria-label": "Pictures" });
  }

  /** A row holds columns, and a column panels. */
  show(rows) {
    const wanted = new Set();
    rows.forEach((columns, r) => {
      const row = (this.rows[r] ??= this.node.appendChild(el("div", { class: "row" })));
      row.style.flexGrow = columns[0][0].tall;
      columns.forEach((panels, c) => {
        const column = row.children[c] ?? row.appendChild(el("div", { class: "column" }));
        column.style.setProperty("--wide", panels[0].wide);
        panels.forEach((panel, p) => {
          const key = String([r, c, p]);
          if (!this.figures.has(key)) this.figures.set(key, new Figure(this.state, this.tools, column));
          this.figures.get(key).show(panel);
          wanted.add(key);
        });
      });
      [...row.children].slice(columns.length).forEach((column) => column.remove());
    });
    this.rows.splice(rows.length).forEach((row) => row.remove());
    for (const [key, figure] of this.figures) {
      if (wanted.has(key)) continue;
      figure.destroy();
      this.figures.delete(key);
    }
  }

  redraw() {
    this.figures.forEach((figure) => figure.redraw());
  }

  destroy() {
    this.figures.forEach((figure) => figure.destroy());
  }
}
