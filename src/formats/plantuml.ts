// Writes a flow as PlantUML text.
import { wholeText } from "../diagram/captions.js";
import { draw } from "../diagram/draw.js";
import type { Box, Item, Message } from "../diagram/drawing.js";
import type { Flow } from "../flow/model.js";
import { namesOf, suffixOf } from "./notation.js";

const ARROWS: Record<Message["arrow"], string> = { call: "->", async: "->>", reply: "-->", gone: "-->x" };

const KEYWORDS: Record<Box["type"], string> = {
  choice: "alt",
  optional: "opt",
  guard: "break",
  callback: "opt",
  loop: "loop",
  parallel: "par",
  try: "critical",
  added: "group added",
  removed: "group removed",
};

/** Keeps text from being read as markup, as a preprocessor's function, or as the end of a name. */
function escape(text: string): string {
  return text.replace(
    /[<%$\\"~[\]{&#]|([*/_=.|^-])(?=\1)|(?<=\/)'|^[^\p{L}\p{N}!]/gu,
    (character) => `<U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}>`,
  );
}

export function toPlantUml(flow: Flow): string {
  const drawing = draw(flow);
  const names = namesOf(drawing);
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

  function linesOf(item: Item): string[] {
    if (item.kind === "stop") return [];
    if (item.kind === "note")
      return [
        `note over ${[...new Set([item.over[0]!, item.over.at(-1)!])].map((id) => names.get(id)).join(", ")} : ${item.lines.map(escape).join("\\n")}`,
      ];
    if (item.kind === "box") {
      const sections = item.sections.flatMap(({ title, short, items }, index) => [
        `${index === 0 ? KEYWORDS[item.type] : "else"} ${escape(short ?? wholeText(title))}`.trimEnd(),
        ...indented(items.flatMap(linesOf)),
      ]);
      return [...sections, "end"];
    }
    const to = names.get(item.to);
    const arrow = `${names.get(item.from)} ${ARROWS[item.arrow]} ${to} : ${escape(item.label)}${suffixOf(item)}`;
    return item.inside.length > 0
      ? [arrow, `activate ${to}`, ...item.inside.flatMap(linesOf), `deactivate ${to}`]
      : [arrow];
  }

  const lifelines = drawing.participants.map(
    ({ id, label, isActor }) => `${isActor ? "actor" : "participant"} "${escape(label)}" as ${names.get(id)}`,
  );
  return ["@startuml", "autonumber", ...lifelines, ...drawing.items.flatMap(linesOf), "@enduml"].join("\n");
}
