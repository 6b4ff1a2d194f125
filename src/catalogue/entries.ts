// Gives each entry a unique name and a group, and sorts the entries.
import { compareText, groupBy } from "../base/collections.js";
import { oneLine } from "../base/words.js";
import { splitSymbol } from "../flow/options.js";
import { ENTRY_KINDS, type Suggestion } from "../flow/suggestion.js";
import type { Catalogue, CatalogueEntry } from "../graph/catalogue.js";
import type { FootprintEffect } from "../graph/model.js";

export interface NamedEntry extends CatalogueEntry {
  /** Unique among the entries. */
  name: string;
  /** The folder of its application, where the project has several. */
  app?: string;
  /** The router or controller of a route. Other entries are grouped by kind. */
  router?: string;
  /** The hops from this entry to others, and from others to it. */
  sent: Delivery[];
  received: Delivery[];
}

export interface Delivery {
  sender: NamedEntry;
  effect: FootprintEffect;
  receiver: NamedEntry;
}

/** @param appOf The folder of the application that holds a file, which is empty for the project's root. */
export function namedEntries({ entries }: Catalogue, appOf: (file: string) => string): NamedEntry[] {
  const names = uniqueNames(entries);
  const byFile = groupBy(entries, ({ site }) => site.file);
  const hasApps = new Set([...byFile.keys()].map(appOf)).size > 1;
  const named = entries.map((entry, index): NamedEntry => ({
    ...entry,
    name: names[index]!,
    app: (hasApps && appOf(entry.site.file)) || undefined,
    router: entry.kind === "route" ? routerOf(entry, byFile.get(entry.site.file)!, appOf(entry.site.file)) : undefined,
    sent: [],
    received: [],
  }));
  for (const sender of named) {
    for (const hop of sender.hops) {
      const delivery = { sender, effect: sender.footprint.effects[hop.effect]!, receiver: named[hop.receiver]! };
      sender.sent.push(delivery);
      delivery.receiver.received.push(delivery);
    }
  }
  return named.toSorted(compareEntries);
}

/** What starts an entry, such as `POST /api/orders`, or else its function's name. */
export function labelOf({ label, symbol }: Suggestion): string {
  return oneLine(label || splitSymbol(symbol).name);
}

/** The name of the entry's function or method, unless that is anonymous. */
function declaredName({ symbol }: CatalogueEntry): string | undefined {
  const { name } = splitSymbol(symbol);
  return /[\s(]/.test(name) ? undefined : name.replace(/@\d+$/, "");
}

function uniqueNames(entries: CatalogueEntry[]): string[] {
  const choices = entries.map((entry) => {
    const [label, declared] = [labelOf(entry), declaredName(entry)];
    const full = declared && declared !== label ? `${label} (${declared})` : label;
    // Candidates go from short to long. Only a route's label is enough alone: an event's name does not say who listens.
    return [entry.kind === "route" ? label : full, full, `${label} (${entry.site.file})`, oneLine(entry.symbol)];
  });
  const takers = groupBy(
    choices.flatMap((names) => [...new Set(names)]),
    (name) => name,
  );
  return choices.map((names) => names.find((name) => takers.get(name)!.length === 1) ?? names.at(-1)!);
}

function routerOf(entry: CatalogueEntry, inSameFile: CatalogueEntry[], app: string): string {
  const address = addressOf(entry);
  // A procedure's address is like `loans.renew`.
  const [, outer] = (entry.label && /^([^/]+)\.[^./]+$/.exec(address)) || [];
  const [, owner] = /^(.+)\.[^.]+$/.exec(declaredName(entry) ?? "") ?? [];
  return (
    outer ?? owner ?? (inSameFile.every((each) => isRoutedByFile(each, app)) ? resourceOf(address) : entry.site.file)
  );
}

function addressOf(entry: CatalogueEntry): string {
  return labelOf(entry).replace(/^\S+ /, "");
}

/**
 * Whether the file's path spells the route's path. Grouping such routes by file would put each in a group of its own.
 */
function isRoutedByFile(entry: CatalogueEntry, app: string): boolean {
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  const { file } = entry.site;
  const [address, inFile] = [addressOf(entry), wordsOf(file.startsWith(app) ? file.slice(app.length) : file)];
  return /^\/[^…]*$/.test(address) && wordsOf(address).every((word) => inFile.includes(word));
}

/** `/api/v1/teams` for `/api/v1/teams/:id/members`. */
function resourceOf(address: string): string {
  return /^(\/(api|v\d+)(?=\/))*\/[^/]*/.exec(address)![0];
}

function compareEntries(a: NamedEntry, b: NamedEntry): number {
  return (
    compareText(a.app ?? "", b.app ?? "") ||
    ENTRY_KINDS.indexOf(a.kind) - ENTRY_KINDS.indexOf(b.kind) ||
    compareText(a.router ?? "", b.router ?? "") ||
    (a.router ? compareText(addressOf(a), addressOf(b)) : 0) ||
    compareText(a.name, b.name)
  );
}
