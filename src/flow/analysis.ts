// The questions that the commands ask of the code. Questions and answers are plain data, so they can be cached.
import type { SourceLocation } from "../base/error.js";
import { didYouMean } from "../base/words.js";
import type { View } from "../config/view.js";
import type { Account, AccountView, Outline } from "../graph/account.js";
import type { Catalogue, Followed } from "../graph/catalogue.js";
import type { Base, Review } from "../review/model.js";
import type { Entry } from "./code.js";
import type { FlowOptions } from "./options.js";
import type { Story } from "./story/tell.js";
import type { Suggestion } from "./suggestion.js";

/** A constant, a type or an enum that a code link points to. */
export interface LinkedValue {
  /** A digest of its text and of the constants that it is made from. */
  digest: string;
  /** A digest of its text alone, which is what pages of format 2 store. */
  asWritten: string;
  lastLine: number;
}

export interface Analysis {
  /** Finds what a symbol names, among all declarations or only among the functions that have a flow. */
  find(symbol: string, kind: "entry" | "declaration"): Found;
  /** Traces an entry. The symbol must name exactly one. */
  flow(symbol: string, view: View, options?: FlowOptions): Traced;
  /** The calls written in a declaration. The symbol must name exactly one. */
  calls(symbol: string): WrittenCall[];
  annotations(): Annotations;
  /** Every named function outside tests. */
  functions(): { symbol: string; site: SourceLocation }[];
  suggestions(): Suggestion[];
  /** The unique key by which a view can name the anonymous function that is declared there. */
  anonymousKey(declaration: SourceLocation): string | undefined;
  /** Throws the first syntax error in these files. Files that are not sources are skipped. */
  requireValidSyntax(files: string[]): true;
  /** Lists an entry's guards, writes and sends, and which of a diagram's calls show or contain each. */
  account(symbol: string, view: AccountView, outline: Outline[]): Account;
  catalogue(followed?: Followed): Catalogue;
  /** How the entries in the working tree differ from those of an earlier commit. */
  review(base: Base): Review;
}

export interface Found {
  matches: {
    symbol: string;
    site: SourceLocation;
    flowId?: string;
    /** For a constant, a type or an enum: a digest of it, and where it ends. */
    value?: LinkedValue;
  }[];
  /** Similar names to suggest if nothing matches. */
  near: string[];
}

export type Traced = Story & Pick<Entry, "shadow" | "route">;

export interface WrittenCall {
  name: string;
  /** The whole callee, such as `this.store.save`. */
  path: string;
  site: SourceLocation;
  /** Its place in the order in which the calls run. */
  order: number;
  /** For each choice around the call, the branch that it is in. Calls in different branches have no order. */
  branches: Record<string, number>;
  /** Digests of its arguments and of the condition around it, which tell calls of one name apart. */
  digests: { given: string; condition: string };
}

export interface Annotations {
  flows: { id: string; title: string; symbol: string; description: string; site: SourceLocation }[];
  /** The words that annotations put in diagrams. */
  texts: { text: string; site: SourceLocation }[];
}

export function describeProblem(
  symbol: string,
  { matches, near }: { matches: { symbol: string }[]; near: string[] },
): string {
  const [, unread] = /\.(vue|svelte|astro)(#|:\d+$|$)/.exec(symbol) ?? [];
  if (matches.length === 0 && unread)
    return `\`${symbol}\` cannot be drawn: seqdoc does not read \`.${unread}\` files. Start from a function in a \`.ts\` or \`.js\` file.`;
  if (matches.length === 0) return `\`${symbol}\` is not in the code.${didYouMean(near)}`;
  return `\`${symbol}\` is ambiguous. Write one of: ${matches.map((match) => `\`${match.symbol}\``).join(", ")}.`;
}
