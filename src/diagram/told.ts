import type { Told } from "../flow/story/record.js";
import { messagesOf, type Drawing } from "./drawing.js";

/** What a drawing, fresh or read back from a page, holds of its story. */
export function toldIn(drawing: Drawing): Told {
  const messages = messagesOf(drawing);
  return {
    record: drawing.record,
    labels: messages.map(({ label }) => label),
    folded: messages.filter(({ mark }) => mark === "folded").map(({ label }) => label),
    guards: messages.filter(({ role }) => role === "guard").map(({ label }) => label),
  };
}
