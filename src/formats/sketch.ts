// Writes a flow as a sketch: a diagram for its author to take over and edit, with each call's arrow tied to the code.
import { draw } from "../diagram/draw.js";
import type { Drawing, Message } from "../diagram/drawing.js";
import { ownName } from "../diagram/ties.js";
import type { Flow } from "../flow/model.js";
import { fitForMermaid, toMermaid } from "./mermaid.js";
import { namesOf } from "./notation.js";
import { callIn, NO_TIE } from "./read-sketch.js";

/** Mermaid reads these as keywords in any letter case, so they cannot be lifelines' names. */
const KEYWORD =
  /^(box|participant|actor|create|destroy|loop|rect|opt|alt|else|par|par_over|and|critical|option|break|end|left|right|links?|properties|details|over|note|(de)?activate|title|accTitle|accDescr|sequenceDiagram|autonumber|off|as|x.*)$/i;

export function toSketch(flow: Flow, symbol = flow.entry): string {
  const { drawing } = fitForMermaid(draw(flow));
  return toMermaid(drawing, { ids: plainNames(drawing), heading: symbol, tieOf });
}

/** Names that are easy to type: the label itself where it can be one. */
function plainNames(drawing: Drawing): Map<string, string> {
  return new Map(
    [...namesOf(drawing)].map(([id, name]) => {
      const plain = name.slice("p_".length);
      return [id, /^(?!p_)[A-Z]/i.test(plain) && !KEYWORD.test(plain) ? plain : name];
    }),
  );
}

function tieOf({ arrow, label, callee = "", role, subject }: Message): string | undefined {
  if (arrow === "reply") return callIn(label) && NO_TIE;
  const name = ownName(callee);
  const isNamed = callIn(`${name}()`) === name && !(role && role !== "guard") && !label.startsWith(`${name} `);
  return isNamed ? [name, subject].filter(Boolean).join(" ") : label;
}
