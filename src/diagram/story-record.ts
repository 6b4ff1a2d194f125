import type { StoryRecord } from "../flow/story/record.js";
import { messagesOf, type Drawing } from "./drawing.js";

/** What a drawing, fresh or read back from a page, holds of its story. */
export function storyRecordIn(drawing: Drawing): StoryRecord {
  const messages = messagesOf(drawing);
  return {
    record: drawing.record,
    // A guard's subject is added to its arrow once the story is told.
    labels: messages.flatMap(({ label, role }) => (role === "guard" ? [label, label.replace(/ .*/, "")] : [label])),
    hasFolded: messages.some(({ mark }) => mark === "folded"),
  };
}
