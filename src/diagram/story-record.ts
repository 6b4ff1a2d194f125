import type { StoryRecord } from "../flow/story/record.js";
import { messagesOf, type Drawing } from "./drawing.js";

/** Reads a story's record from a drawing, whether that is fresh or read back from a page. */
export function storyRecordIn(drawing: Drawing): StoryRecord {
  const messages = messagesOf(drawing);
  return {
    record: drawing.record,
    // Add each guard's bare name too, since its subject is added to the arrow only after the story is chosen.
    labels: messages.flatMap(({ label, role }) => (role === "guard" ? [label, label.replace(/ .*/, "")] : [label])),
    hasFolded: messages.some(({ mark }) => mark === "folded"),
  };
}
