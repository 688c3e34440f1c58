// Drags a slider through the engine, and gives the last draft.
import { range } from "../../assets/engine/algebra.js";
import { Drafter } from "../../assets/engine/drafter.js";
import { followed } from "../../assets/engine/values.js";

export default function ({ inputs, model, colouring, drag, alone }) {
  const drafter = new Drafter(inputs, model);
  drafter.adopt(model, colouring);

  let last;
  for (const changes of drag) {
    last = drafter.draft(followed(model, changes), alone);
    for (let turn = 0; turn < 3; turn++) last = drafter.advance() ?? last;
  }
  const inFlight = last.picture;
  while (drafter.search) last = drafter.advance() ?? last;

  const { partition } = drafter.shown;
  return {
    ...last,
    inFlight,
    scores: drafter.slowScores(),
    details: drafter.details(0),
    memberships: range(inputs.standIns.length).map((i) =>
      partition.memberships(inputs.standIns[i]),
    ),
  };
}
