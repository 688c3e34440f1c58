// The column of controls: the algorithm, its suggestion, its sliders and the rare settings.
import { button, el, iconButton, onChangeOnly, refill, setOptions, setText } from "./dom.js";
import { Parameters } from "./parameters.js";

const BALANCE_HELP =
  "Gives small classes the same say as large ones, which uses the labels. " +
  "Without labels, each recording has the same say.";

export class Controls {
  constructor(session, steering) {
    this.parameters = new Parameters(session);
    this.algorithm = el("select", {
      "aria-label": "Algorithm",
      class: "algorithm",
      onchange: () => session.command("algorithm", this.algorithm.value),
    });
    this.summary = el("p", { class: "muted" });
    this.undo = iconButton("undo", "Undo", () => session.command("undo"));
    const reset = iconButton("reset", "Reset to defaults", () => session.command("reset"));
    const suggest = button("Suggest", "Find good values, with no look at the labels.", () => session.command("suggest"), { class: "primary" });
    this.advice = el("div", { class: "advice", role: "status" });
    this.balance = el("input", { type: "checkbox", onchange: () => session.command("balance", this.balance.checked) });
    this.balanceText = el("span");
    this.seed = el("input", {
      type: "number",
      min: 0,
      onchange: () => session.command("seed", Math.max(0, Math.round(this.seed.valueAsNumber || 0))),
    });
    const more = el(
      "details",
      {},
      el("summary", {}, "More settings"),
      this.parameters.rare,
      el("label", { class: "check", title: BALANCE_HELP }, this.balance, this.balanceText),
      el("label", { class: "field", title: "Chooses the random starts." }, "Seed", this.seed),
    );
    const head = el("div", { class: "choose" }, this.algorithm, this.undo, reset);
    const body = el("div", { class: "tuning" }, this.parameters.usual, el("div", { class: "suggest" }, suggest, this.advice), steering, more);
    this.node = el("section", { class: "controls", "aria-label": "Settings" }, head, this.summary, body);
    this.showAdvice = onChangeOnly(({ reason, runnersUp }) => {
      const chips = runnersUp.map(([words, values]) => button(words, "A runner-up, with its silhouette.", () => session.set(values)));
      refill(this.advice, reason && el("p", {}, reason), chips.length > 0 && el("div", { class: "chips" }, el("span", { class: "muted" }, "Runners-up"), chips));
    });
  }

  show(answer, scene) {
    const { algorithm, balance, seed, canUndo, reason, runnersUp } = answer.controls;
    setOptions(this.algorithm, scene.algorithms.map(({ key, title }) => [key, title]), algorithm);
    setText(this.summary, scene.algorithms.find(({ key }) => key === algorithm).summary);
    this.parameters.show(answer, scene);
    this.showAdvice({ reason: reason || "", runnersUp });
    this.undo.disabled = !canUndo;
    this.balance.checked = balance;
    this.balance.parentNode.hidden = balance === null;
    setText(this.balanceText, scene.classes.length > 1 ? "Weigh classes equally (uses the labels)" : "Weigh recordings equally");
    if (!answer.draft && !this.seed.matches(":focus")) this.seed.value = seed;
  }
}
