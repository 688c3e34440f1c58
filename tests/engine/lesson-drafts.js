// The draft that follows a lesson's frame when some values change, or null if there is none.
import { LessonDrafts } from "../../assets/learn/drafts.js";

export default function ({ base, changes }) {
  const drafts = Object.assign(new LessonDrafts(), { base });
  const values = { ...base.values, ...changes };
  return drafts.canDraw(values) ? drafts.draw(values) : null;
}
