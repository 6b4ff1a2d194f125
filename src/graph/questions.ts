// Answers `--with` and `--without` from the catalogue.
import { SeqdocError } from "../base/error.js";
import { didYouMean, nearMatches } from "../base/words.js";
import { splitSymbol } from "../flow/options.js";
import type { CalledFunction, Catalogue, CatalogueEntry } from "./catalogue.js";
import type { FootprintEffect } from "./model.js";

/** Whether an entry matches a question. The answer is `conditional` only for a guard. */
export interface Matcher {
  (entry: CatalogueEntry): boolean | "conditional";
  /** Whether the entry has a write with no subject, which may be the one that is asked for. */
  mayMiss?(entry: CatalogueEntry): boolean;
}

/** The commands that control a transaction. They write nothing themselves. */
const OF_TRANSACTION = /^(begin|start|commit|rollback|abort|savepoint|release|set|lock)(Transaction)?$/;

const EFFECT = /^(read|write|send|create|update|delete)s?\s+(.+)$/is;
const LINE = /^(.+\.[cm]?[jt]sx?):(\d+)$/;

/** Normalises a name, so that letter case, `_` and `-` are ignored. */
export function plain(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "").replace(/\s+/g, " ").trim();
}

/** @returns `undefined` if the words name nothing that any entry reaches. */
export function matcherFor(catalogue: Catalogue, typed: string): Matcher | undefined {
  const words = typed.trim();
  return (
    effectMatcher(catalogue, words) ??
    lineMatcher(catalogue, words) ??
    guardMatcher(catalogue, words) ??
    systemMatcher(catalogue, words) ??
    functionMatcher(catalogue, (each) => isNamed(each, words))
  );
}

function allEffects({ entries }: Catalogue): FootprintEffect[] {
  return entries.flatMap(({ footprint }) => footprint.effects);
}

/** A test for the effects whose system or subject has this name, or `undefined` if there are none. */
function aboutTest(catalogue: Catalogue, name: string): ((effect: FootprintEffect) => boolean) | undefined {
  const { tables } = catalogue;
  const namesOf = (subject = ""): string[] => [subject, ...(Object.hasOwn(tables, subject) ? tables[subject]! : [])];
  const effects = allEffects(catalogue);
  const subjects = [...new Set(effects.map(({ subject }) => subject))];
  // One table may be a subject under two names: a model's, and its own in raw SQL.
  const synonyms = subjects.map((each) => namesOf(each).map(plain)).filter((names) => names.includes(plain(name)));
  const wanted = new Set([plain(name), ...synonyms.flat()]);
  const isAbout = ({ subject, system }: FootprintEffect): boolean =>
    plain(system) === plain(name) || (subject !== undefined && wanted.has(plain(subject)));
  return effects.some(isAbout) ? isAbout : undefined;
}

function effectMatcher(catalogue: Catalogue, words: string): Matcher | undefined {
  const [, typedVerb, name] = EFFECT.exec(words) ?? [];
  const isAbout = name ? aboutTest(catalogue, name) : undefined;
  const verb = typedVerb?.toLowerCase();
  const does = ({ action, change }: FootprintEffect): boolean => {
    if (verb === "read" || action === "read") return action === verb;
    // An action or a change that is not known may be the one that is asked for.
    if (action === "unknown") return true;
    return verb === "write" || verb === "send" ? action === verb : action === "write" && (change ?? verb) === verb;
  };
  if (!isAbout) return undefined;
  const systems = new Set(allEffects(catalogue).flatMap((effect) => (isAbout(effect) ? [effect.system] : [])));
  const mayBeIt = (effect: FootprintEffect): boolean =>
    effect.subject === undefined &&
    effect.action !== "read" &&
    systems.has(effect.system) &&
    !OF_TRANSACTION.test(effect.label) &&
    does(effect);
  const matcher: Matcher = ({ footprint }) => footprint.effects.some((effect) => does(effect) && isAbout(effect));
  matcher.mayMiss = ({ footprint }) => footprint.effects.some(mayBeIt);
  return matcher;
}

function systemMatcher(catalogue: Catalogue, words: string): Matcher | undefined {
  const isAbout = aboutTest(catalogue, words);
  return isAbout && (({ footprint }) => footprint.effects.some(isAbout));
}

/**
 * Matches a guard. A name alone matches it with any subject. Any middleware is a valid name, even if it stops no route.
 */
function guardMatcher({ entries, functions }: Catalogue, words: string): Matcher | undefined {
  const [name, ...subjects] = plain(words).split(" ");
  const isGuard = (label: string, ran: number[]): boolean => {
    const [own, ...given] = plain(label).split(" ");
    const isIt = own === name || (subjects.length === 0 && ran.some((index) => isNamed(functions[index]!, words)));
    return isIt && subjects.every((subject) => given.includes(subject));
  };
  const matcher: Matcher = ({ footprint, guardFunctions }) => {
    const guards = footprint.guards.filter(({ label }, index) => isGuard(label, guardFunctions[index]!));
    return guards.length > 0 && (guards.some(({ conditional }) => !conditional) || "conditional");
  };
  return entries.some(matcher) || functions.some((each) => each.isAround && isNamed(each, words)) ? matcher : undefined;
}

function isNamed({ names, span }: CalledFunction, symbol: string): boolean {
  const { file, name } = splitSymbol(symbol);
  if (file && !`/${span?.file}`.endsWith(`/${file}`)) return false;
  return names.some((each) => each === name || each.endsWith(`.${name}`));
}

function functionMatcher({ functions }: Catalogue, fits: (each: CalledFunction) => boolean): Matcher | undefined {
  const wanted = new Set(functions.flatMap((each, index) => (fits(each) ? [index] : [])));
  return wanted.size > 0 ? (entry) => entry.functions.some((index) => wanted.has(index)) : undefined;
}

/**
 * Matches `file:line`. A line with a call matches the entries in which that call can run. Any other line matches those
 * that reach its function.
 */
function lineMatcher(catalogue: Catalogue, words: string): Matcher | undefined {
  const [, typed, number] = LINE.exec(words) ?? [];
  const [file, line] = [typed?.replaceAll("\\", "/").replace(/^\.\//, ""), Number(number)];
  const around = catalogue.functions.filter(
    ({ span }) => span && span.file === file && span.line <= line && line <= span.lastLine,
  );
  const innermost = Math.max(...around.map(({ span }) => span!.line));
  const calling = around.filter(({ lines }) => lines.includes(line));
  const wanted = calling.length > 0 ? calling : around.filter(({ span }) => span!.line === innermost);
  return functionMatcher(catalogue, (each) => wanted.includes(each));
}

export function matchesNothing(catalogue: Catalogue, flag: string, words: string): SeqdocError {
  const [, verb, name] = EFFECT.exec(words.trim()) ?? [];
  const subjects = allEffects(catalogue).flatMap(({ subject, system }) => [system, ...(subject ? [subject] : [])]);
  const names = [...subjects, ...Object.values(catalogue.tables).flat()];
  const guards = catalogue.entries.flatMap(({ footprint }) => footprint.guards.map(({ label }) => label));
  const near = name
    ? nearMatches(name, names).map((each) => `${verb} ${each}`)
    : nearMatches(words, [...guards, ...names, ...catalogue.functions.flatMap((each) => each.names)]);
  const what = name ? "table, event or system that an entry reaches" : "guard, system, function or line of code";
  return new SeqdocError(`\`${flag} ${words}\` names no ${what}.${didYouMean(near)}`);
}
