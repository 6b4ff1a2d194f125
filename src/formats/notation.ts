// The notation that Mermaid and PlantUML share.
import type { Drawing, Message } from "../diagram/drawing.js";

/** Names are made from labels, so that a new lifeline changes no other line. The prefix keeps them from being keywords. */
export function namesOf({ participants }: Drawing): Map<string, string> {
  const taken = new Set<string>();
  return new Map(
    participants.map(({ id, label }) => {
      const stem = `p_${label.replace(/\W+/g, "_").slice(0, 30)}`;
      let name = stem;
      for (let count = 2; taken.has(name); count++) name = stem + count;
      taken.add(name);
      return [id, name];
    }),
  );
}

/** What follows a message's label. */
export function suffixOf({ times, mark }: Message): string {
  return (times ? ` ×${times}` : "") + (mark === "folded" ? " …" : mark ? ` (${mark})` : "");
}
