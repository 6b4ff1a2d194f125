import { parse } from "yaml";
import { SeqdocError } from "../base/error.js";
import { trace, type FlowFormat } from "../commands/trace.js";
import type { View } from "../config/view.js";
import { projectOptions, type CommonFlags } from "./project.js";
import { print, tell, warn } from "./terminal.js";

interface Flags extends CommonFlags, Record<string, unknown> {
  format: FlowFormat;
  why?: boolean;
  depth?: string;
  budget?: string;
  errors?: string | boolean;
}

const LISTS = new Set(["hide", "leaf", "expand", "choice", "participants"]);

export async function run(
  words: string[],
  { format, why, cache, depth, budget, errors, ...rest }: Flags,
): Promise<number> {
  const entries = Object.entries(rest).map(([option, given]) => {
    if (!Array.isArray(given)) return [option, given];
    return [
      option,
      LISTS.has(option)
        ? given.flatMap((text) => readList(option, text))
        : Object.assign({}, ...given.map((text) => readPairs(option, text))),
    ];
  });
  const view: View = {
    ...Object.fromEntries(entries),
    ...(depth !== undefined && { depth: Number(depth) }),
    ...(budget !== undefined && { budget: Number(budget) }),
    ...(errors !== undefined && { errors: String(errors) === "true" }),
  };
  // A route is two words, and is often typed with no quotes.
  const result = await trace(words.join(" "), {
    ...projectOptions({ cache }),
    view,
    why,
    format: why && format === "mermaid" ? "text" : format,
  });
  print(result.output);
  warn(result.warnings);
  if (!why && result.cut.detail)
    tell("This is the story. --why says what it leaves out; --expand, --budget and --detail show more.");
  return 0;
}

function readFlowYaml(option: string, text: string): unknown {
  try {
    return parse(text, { logLevel: "error", prettyErrors: false });
  } catch (error) {
    throw new SeqdocError(`--${option} is not valid YAML: ${(error as Error).message}.`);
  }
}

/** Parses `a,b` or YAML. A comma inside the braces of a glob is not a separator. */
function readList(option: string, text: string): unknown {
  return /^\[.*\]$|^\{.*: /s.test(text)
    ? readFlowYaml(option, text)
    : text.split(/,(?![^{]*\})/).map((name) => name.trim());
}

/** Parses `key=words`, `key: words` or YAML. An `=` that is part of an operator belongs to the key. */
function readPairs(option: string, text: string): unknown {
  const [, key, words] = /^(?!\{)(.+?)(?<![=!<>])=(?![=>])(.*)$/s.exec(text) ?? [];
  // In `--given dryRun=false`, the value is a boolean and not a string, as in YAML.
  const value =
    option === "given" && /^\s*(true|false|-?\d+)\s*$/.test(words ?? "") ? JSON.parse(words!) : words?.trim();
  const pairs = key && !key.includes(": ") ? { [key.trim()]: value } : readFlowYaml(option, text);
  if (typeof pairs !== "object" || pairs === null)
    throw new SeqdocError(`--${option} takes \`key=value\`, not \`${text}\`.`);
  return pairs;
}
