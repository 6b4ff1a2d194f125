// The small pieces of a review's sentences.
import { groupBy } from "../base/collections.js";
import { oneLine } from "../base/words.js";
import { quote } from "../diagram/sentences.js";
import { escapeMarkdown } from "../pages/write.js";
import type { Predicate } from "./model.js";

const LONGEST_NAME = 120;

/** Quotes a name in backticks, so that it cannot mention anybody, close an issue or start markup. */
export function code(name: string): string {
  const characters = [...oneLine(name)];
  return quote(
    characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME).join("")}…` : characters.join(""),
  );
}

/**
 * Inflects a template. A verb is written as `{passes|pass}`, and each `%` is replaced by the next part, which is
 * inserted as it is.
 */
export function predicate(text: string, ...parts: string[]): Predicate {
  const inflect = (form: number): string => {
    const rest = [...parts];
    return text.replace(/\{(\w+)\|(\w+)\}|%/g, (_all, ...forms) => forms[form] ?? rest.shift()!);
  };
  return [inflect(0), inflect(1)];
}

/** `a`, `a and b`, `a, b and c`, or with `most`, `a, b and 3 more`. */
export function listOf(items: string[], most = Infinity): string {
  const named = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return named.length > 1 ? `${named.slice(0, -1).join(", ")} and ${named.at(-1)}` : (named[0] ?? "");
}

/**
 * Escapes a sentence outside its backticks. That text may hold a path or a lifeline's label, so a word joiner keeps it
 * from becoming a mention, an issue link or an address.
 */
export function asMarkdown(sentence: string): string {
  const inert = (text: string): string =>
    escapeMarkdown(text).replace(/(?<!&)#|[@!]|:(?=\/\/)|\b(www|GH)(?=[.-])/gi, "$&&#8288;");
  return oneLine(sentence).replace(/(`[^`]+`)|[^`\s]+|`/g, (part, name) => name ?? inert(part));
}

/** Groups phrases by their verb: "now deletes `a` and `b`". Each phrase is a verb and then a name. */
export function byVerb(phrases: string[], most: number): string[] {
  const verbOf = (phrase: string): string => phrase.slice(0, phrase.indexOf("`"));
  return [...groupBy(new Set(phrases), verbOf)].map(
    ([verb, some]) =>
      verb +
      listOf(
        some.map((phrase) => phrase.slice(verb.length)),
        most,
      ),
  );
}
