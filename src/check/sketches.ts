// Checks a hand-drawn diagram against the code. It never rewrites one.
import * as z from "zod";
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { nearMatches } from "../base/words.js";
import type { Config } from "../config/config.js";
import { viewSchema } from "../config/view.js";
import { readYaml } from "../config/yaml.js";
import { isNamedBy, ownName, readTie } from "../diagram/ties.js";
import type { Cache } from "../engine/cache.js";
import { describeProblem } from "../flow/analysis.js";
import { type Call } from "../flow/model.js";
import { keysOf, mergeViews } from "../flow/options.js";
import type { Arrow } from "../formats/read-sketch.js";
import type { Fence, Page } from "../pages/page.js";
import { choose } from "./choose-symbol.js";
import { broken, type Finding } from "./finding.js";
import type { SketchFlow } from "./sketch-flow.js";

export interface SurveyedSketch {
  fence: Fence;
  /** Absent if it names no function of the code. */
  entry?: { symbol: string; site: SourceLocation };
  /**
   * All the arrows, tied or not, in source order. One that is tied to a call in today's code has that call's fields.
   */
  arrows: (Pick<Arrow, "from" | "to" | "label"> & Partial<Pick<Call, "callee" | "site" | "declaration">>)[];
  findings: Finding[];
}

/** A sentence, and the line of the Mermaid text that it is about. */
interface Fault {
  message: string;
  line: number;
  source?: SourceLocation;
}

export async function surveySketch(config: Config, cache: Cache, page: Page, fence: Fence): Promise<SurveyedSketch> {
  const [{ readSketch, arrowsIn }, { flowForSketch, effectsOf }] = await Promise.all([
    import("../formats/read-sketch.js"),
    import("./sketch-flow.js"),
  ]);
  const { heading, parts, problems } = readSketch(fence.mermaid);
  const arrows = arrowsIn(parts);
  const at = (line: number): SourceLocation => ({ file: page.file, line: fence.line + line });
  const result = (faults: Fault[], entry?: SurveyedSketch["entry"], held?: SketchFlow): SurveyedSketch => ({
    fence,
    entry,
    arrows: arrows.map((arrow) => {
      const { callee, site, declaration } = held?.placed.get(arrow)?.[0] ?? {};
      return { from: arrow.from, to: arrow.to, label: arrow.label, callee, site, declaration };
    }),
    findings: faults.map(({ message, line, source }) => broken("sketch", at(line), message, source)),
  });

  const line = heading?.line ?? 1;
  const [, symbol = "", options = ""] = /^(.*?)(?:(?:^|\s+)(\{.*|\w+:\s.*))?$/.exec(heading?.text ?? "")!;
  if (!symbol)
    return result([{ line, message: "Write a sketch's entry on a line of its own, as in `%% seqdoc Class.method`." }]);
  const { complete, ...own } = readYaml(options, viewSchema.extend({ complete: z.boolean().optional() }), at(line));
  const found = await cache.ask("find", symbol, "entry");
  const match = choose(found, page, []);
  if (!match) return result([{ line, message: describeProblem(symbol, found) }]);
  const entry = { symbol, site: match.site };
  if (problems.length > 0) return result(problems, entry);
  if (!arrows.some(({ tie }) => tie)) {
    const message = `No arrow of this sketch is tied to \`${symbol}\`, so nothing in it is checked. Write \`%% code: name\` above an arrow, or label it as a call: \`name()\`.`;
    return result([{ line, message }], entry);
  }

  // The defaults that leave calls out are meant for drawn diagrams. A sketch may tie any call.
  const {
    hide,
    leaf,
    to: _to,
    depth: _depth,
    detail: _detail,
    errors: _errors,
    given: _given,
    ...defaults
  } = config.view;
  const view = mergeViews(defaults, own);
  const held = await flowForSketch(cache, match.symbol, view, parts, keysOf(own));
  // A key may name a call that lies deeper than the sketch needed to look.
  const unused = held.isWhole ? held.unusedKeys : [];
  const effects = complete ? await effectsOf(cache, match.symbol, mergeViews({ hide, leaf }, view)) : [];
  const faults = [
    ...unused.map(({ option, key }) => ({
      line,
      message: `\`${key}\` under \`${option}\` matches nothing in the flow of \`${symbol}\`. Correct it or remove it.`,
    })),
    ...held.missing.map((arrow) => missingCall(symbol, arrow, arrows, held)),
    ...misordered(symbol, held),
    ...undrawnEffects(symbol, effects, arrows, line),
  ];
  return result(faults, entry, held);
}

function missingCall(symbol: string, arrow: Arrow, arrows: Arrow[], { calls, placed, isWhole }: SketchFlow): Fault {
  const tie = readTie(arrow.tie!);
  const tied = new Set([...placed.values()].flat());
  const free = calls.slice(1).filter((call) => !tied.has(call));
  const [similar] = nearMatches(
    tie.name,
    free.map(({ callee }) => ownName(callee)),
  );
  const last = arrows
    .slice(0, arrows.indexOf(arrow))
    .flatMap((each) => placed.get(each)?.[0] ?? [])
    .at(-1);
  const next = free.find((call) => calls.indexOf(call) > calls.indexOf(last!));
  const nearest =
    free.find((call) => isNamedBy({ ...tie, subject: undefined }, call)) ??
    free.find(({ callee }) => ownName(callee) === similar) ??
    next ??
    last ??
    calls[1];
  const hint = nearest ? ` The nearest call is \`${nearest.label}\` (${placeOf(nearest)}).` : "";
  return {
    line: arrow.line,
    message: `This arrow is tied to \`${arrow.tie}\`, which \`${symbol}\` does not call${isWhole ? "" : " as far as it was searched"}.${hint} Correct the arrow, or remove it.`,
    source: (nearest ?? calls[0]!).site,
  };
}

function misordered(symbol: string, { disorders, placed }: SketchFlow): Fault[] {
  return disorders.map(({ arrow, above, why }) => {
    if (why === "unawaited") {
      const first = placed.get(above)![0]!;
      return {
        line: above.line,
        message: `This sketch has \`${above.tie}\` before \`${arrow.tie}\`, but \`${symbol}\` does not wait for \`${above.tie}\` (${placeOf(first)}). Move its arrow down, or give it an open head: \`-)\`.`,
        source: first.site,
      };
    }
    const call = placed.get(arrow)![0]!;
    const truth =
      why === "reversed"
        ? `\`${symbol}\` calls \`${arrow.tie}\` first`
        : placed.get(above)!.includes(call)
          ? `\`${symbol}\` does not call it again`
          : `no run of \`${symbol}\` does`;
    return {
      line: arrow.line,
      message: `This sketch has \`${arrow.tie}\` after \`${above.tie}\`, but ${truth} (${placeOf(call)}). Redraw these arrows.`,
      source: call.site,
    };
  });
}

/**
 * Reports the effects that have no arrow. One arrow covers all the effects with the same system and label, and no
 * others.
 */
function undrawnEffects(symbol: string, effects: Call[], arrows: Arrow[], line: number): Fault[] {
  const undrawn = new Set(
    [...groupBy(effects, ({ effect, label }) => `${effect!.system} ${label}`).values()].map(([first]) => first),
  );
  const choices = arrows.flatMap(({ tie }) =>
    tie ? [[...undrawn].filter((call) => isNamedBy(readTie(tie), call))] : [],
  );
  // The most specific ties choose first.
  for (const calls of choices.toSorted((a, b) => a.length - b.length))
    undrawn.delete(calls.find((call) => undrawn.has(call))!);
  return [...undrawn].map((call) => ({
    line,
    message: `\`${symbol}\` ${call.effect!.action === "unknown" ? "reaches" : `${call.effect!.action}s to`} ${call.effect!.system} with \`${call.label}\` (${placeOf(call)}), and this sketch has no arrow for it. Draw one, with \`%% code: ${call.label}\` above it.`,
    source: call.site,
  }));
}

function placeOf({ site }: Call): string {
  return `${site.file}:${site.line}`;
}
