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

/** A constant, a type or an enum, as a code link knows it. */
export interface LinkedValue {
  /** Of its own text and of the constants that it is made from. */
  digest: string;
  /** Of its own text alone, which is what pages of format 2 hold. */
  asWritten: string;
  lastLine: number;
}

export interface Analysis {
  /** What a symbol may name: any declaration, or only a function that has a flow. */
  find(symbol: string, kind: "entry" | "declaration"): Found;
  /** The symbol must name exactly one entry. */
  flow(symbol: string, view: View, options?: FlowOptions): Traced;
  /** The symbol must name exactly one declaration. */
  calls(symbol: string): WrittenCall[];
  annotations(): Annotations;
  /** Every named function outside tests. */
  functions(): { symbol: string; site: SourceLocation }[];
  suggestions(): Suggestion[];
  /** The key by which a view names the anonymous function that is declared there, and no other. */
  anonymousKey(declaration: SourceLocation): string | undefined;
  /** Throws the first syntax error in these files, of those that are sources. */
  requireValidSyntax(files: string[]): true;
  /** The guards, writes and sends of an entry, and where the calls that a diagram draws have them. */
  account(symbol: string, view: AccountView, outline: Outline[]): Account;
  catalogue(followed?: Followed): Catalogue;
  /** What the working tree does to the entries of an earlier commit. */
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
  /** What was perhaps meant, where nothing matches. */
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
  /** Of its arguments and of the condition around it. They tell calls of one name apart. */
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
