// The toolbar: the recording and channel, the units, and the comparison.
import { button, el } from "../live/dom.js";
import { choice, segmented } from "./fields.js";
import { OPENING } from "./view.js";

/** @import { Field } from "./fields.js" */
/** @import { Model } from "./model.js" */

const NO_SPEED = "Orders need the shaft’s speed. Type it above the envelope spectrum.";
const NO_UNIT =
  "Velocity needs a sampling rate and a channel in g or m/s². Give them on the Recordings page.";

/** @param {Model} model @param {HTMLElement} listen @returns {Field} */
export function toolbar(model, listen) {
  const { answers } = model;
  const recordings = () => answers.choices?.recordings ?? [];
  const ids = () => recordings().map(([each]) => each);
  const id = () => answers.about?.id ?? model.view.recording ?? "";
  /** The units and the comparison stay, and all that belongs to one recording goes. @param {string} recording */
  const open = (recording) => {
    const { axis, scale, quantity, taper, versus } = model.view;
    model.open({ ...OPENING, recording, axis, scale, quantity, taper, versus });
  };
  /** @param {string} sign @param {string} help @param {number} by */
  const neighbour = (sign, help, by) =>
    button(sign, help, () => open(ids().at((ids().indexOf(id()) + by) % ids().length) ?? ""), {
      "aria-label": help,
      class: "square",
    });
  /** @returns {[string, string][]} */
  const references = () => [
    ["", "Compare with…"],
    ...(answers.groups?.groups ?? []),
    ...recordings().map(
      ([each, name]) => /** @type {[string, string]} */ ([`recording:${each}`, name]),
    ),
  ];
  const recording = choice("Recording", recordings, id, open);
  const channel = choice(
    "Channel",
    () => (answers.about?.channels ?? []).map((each) => [each.name, each.name]),
    () => model.channel?.name ?? "",
    (value) => model.set({ channel: value }),
  );
  const axis = segmented(
    "Frequency axis",
    [
      ["hz", "Hz", "Cycles a second."],
      ["orders", "Orders", "Multiples of the shaft’s speed."],
      ["cpm", "CPM", "Cycles a minute."],
    ],
    () => model.axis,
    (value) => model.set({ axis: value }),
    (value) => value === "orders" && !!answers.about && !model.shaft && NO_SPEED,
  );
  const scale = segmented(
    "Amplitude scale",
    [
      ["linear", "Linear", "The tallest lines stand out."],
      ["db", "dB", "Weak lines and the noise floor show too."],
    ],
    () => model.view.scale,
    (value) => model.set({ scale: value }),
  );
  const quantity = segmented(
    "Quantity",
    [
      ["acceleration", "Acceleration", "As recorded. It shows a bearing’s impacts."],
      ["velocity", "Velocity", "In mm/s. It shows unbalance, misalignment and looseness."],
    ],
    () => (model.velocity ? "velocity" : "acceleration"),
    (value) => model.set({ quantity: value }),
    (value) => value === "velocity" && model.channel?.integrable === false && NO_UNIT,
  );
  /** A link may give the other recording by its name. */
  const reference = () => {
    const named = recordings().find(([, name]) => `recording:${name}` === model.view.versus);
    return named ? `recording:${named[0]}` : (model.view.versus ?? "");
  };
  const versus = choice("Compare with", references, reference, (value) =>
    model.set({ versus: value || null }),
  );
  versus.node.classList.add("versus");
  versus.node.onpointerenter = versus.node.onfocus = () => {
    model.comparing = true;
    model.pump();
  };
  const which = el(
    "div",
    { class: "which" },
    neighbour("‹", "Previous recording", -1),
    recording.node,
    neighbour("›", "Next recording", 1),
    channel.node,
  );
  return {
    node: el(
      "div",
      { class: "choices" },
      which,
      axis.node,
      scale.node,
      quantity.node,
      versus.node,
      listen,
    ),
    show() {
      for (const field of [recording, channel, axis, scale, quantity, versus]) field.show();
    },
  };
}
