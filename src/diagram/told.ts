import type { Told } from "../flow/story/record.js";
import { messagesOf, type Drawing } from "./drawing.js";

/** What a drawing, fresh or read back from a page, holds of its story. */
export function toldIn(drawing: Drawing): Told {
  const messages = messagesOf(drawing);
  return {
    record: drawing.record,
    labels: messages.map(({ label }) => label),
    hasFolds: messages.some(({ mark }) => mark === "folded"),
  };
}
