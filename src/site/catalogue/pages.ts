// The catalogue's own pages. Each is made only when it is asked for, so that `serve` need not make them all.
import { groupBy } from "../../base/collections.js";
import { shownText } from "../../base/secrets.js";
import { plural } from "../../base/words.js";
import type { NamedEntry } from "../../catalogue/entries.js";
import { effectName, entryGroups } from "../../catalogue/sections.js";
import { USE_OF, type Subject } from "../../catalogue/subjects.js";
import { encodePath } from "../../links/hosts.js";
import { hrefBetween, symbolAt } from "../names.js";
import type { Link } from "../navigation.js";
import type { Site } from "../render.js";
import type { Found } from "../search.js";
import { ENTRY_INDEX, MAP, subjectKey, SYSTEM_INDEX } from "./addresses.js";
import { entryPage, type StoryResult } from "./entry-page.js";
import { entriesHtml, subjectsHtml, usersOf } from "./lists.js";
import { entryLink, hrefTo, subjectAbout, systemLink, type Place, type Published } from "./published.js";

export function placeIn({ context: { templates, addressOf } }: Site, published: Published, output: string): Place {
  return { published, output, templates, addressOf };
}

/** A function that renders each page, by the page's file. */
export function cataloguePages(
  site: Site,
  published: Published,
  storyOf: (entry: NamedEntry) => StoryResult | Promise<StoryResult>,
): Map<string, () => string | Promise<string>> {
  const { entries, subjects, systems } = published;
  const pages: ReturnType<typeof cataloguePages> = new Map();
  const add = (output: string, make: (place: Place) => string | Promise<string>): void =>
    void pages.set(output, () => make(placeIn(site, published, output)));

  if (entries.size > 0 || site.context.isServed)
    add(ENTRY_INDEX, (place) =>
      titled(site, place, "Entries", { list: entriesHtml(place, entryGroups([...entries.keys()])) }),
    );
  if (subjects.length > 0 || site.context.isServed)
    add(SYSTEM_INDEX, (place) =>
      titled(site, place, "Systems", { list: subjectsHtml(place, subjects, { isBrief: true }) }),
    );
  for (const [entry, output] of entries)
    add(output, async (place) => entryPage(site, place, entry, await storyOf(entry)));
  for (const [system, own] of groupBy(subjects, (subject) => subject.system)) {
    add(systems.get(system)!, (place) =>
      titled(site, place, system, { trail: trailTo(place), list: subjectsHtml(place, own) }),
    );
    for (const subject of own) add(systems.get(subjectKey(subject))!, (place) => subjectPage(site, place, subject));
  }
  return pages;
}

export function titled(site: Site, { output, templates }: Place, title: string, data: object): string {
  return site.layout(output, { title, body: templates.fill("catalogue-page", { title, ...data }) });
}

function trailTo(place: Place): object[] {
  return [{ name: "Systems", href: hrefTo(place, SYSTEM_INDEX) }];
}

function subjectPage(site: Site, place: Place, subject: Subject): string {
  const { published, templates, addressOf } = place;
  const sections = usersOf(subject).map(({ use, title, entries }) => ({
    title,
    id: title.toLowerCase().replaceAll(" ", "-"),
    rows: entries.map((entry) => {
      const effects = entry.footprint.effects.filter(
        (effect) =>
          USE_OF[effect.action] === use && subjectKey(subjectAbout(published, effect)) === subjectKey(subject),
      );
      const at = effects[0]?.site ?? entry.site;
      const through = effects[0]?.path.length ? `, through ${effects[0].path.join(" › ")}` : "";
      return {
        ...entryLink(place, entry),
        source: { href: addressOf(at), place: symbolAt(at), name: symbolAt(at).replace(/.*\//, "") },
        remark: effects.map(({ label }) => label).join(", ") + through,
      };
    }),
  }));
  const unsure = [...published.named].filter((entry) => entry.footprint.unknown.length > 0).length;
  return titled(site, place, subject.name, {
    trail: [...trailTo(place), systemLink(place, subject.system)],
    list: templates.fill("catalogue-facts", { sections }),
    remark:
      unsure > 0 &&
      `${unsure === 1 ? "1 entry has" : `${unsure} entries have`} calls that cannot be followed, which could hide another use.`,
  });
}

/** The catalogue's part of the sidebar. */
export function catalogueLinks(output: string, published: Published | undefined, isServed: boolean): Link[] {
  const pages = [
    ...(isServed ? [["Map", MAP]] : []),
    ...(isServed || published?.entries.size ? [["Entries", ENTRY_INDEX]] : []),
    ...(isServed || published?.subjects.length ? [["Systems", SYSTEM_INDEX]] : []),
  ];
  const links = pages.map(([title, file]) => ({
    title: title!,
    href: hrefBetween(output, file!),
    depth: 1,
    isFolder: false,
    isCurrent: file === output,
  }));
  return links.length > 0 ? [{ title: "Catalogue", depth: 0, isFolder: true, isCurrent: false }, ...links] : [];
}

export function catalogueSearch({ entries, subjects, systems, inventory }: Published): Found[] {
  const tables = new Map(Object.entries(inventory.catalogue.tables));
  return [
    ...[...entries].map(([{ name, router, kind, footprint }, file]): Found => {
      const changes = footprint.effects.filter(({ action }) => action !== "read").map(effectName);
      const text = [...footprint.guards.map(({ label }) => label), ...changes].join(", ");
      return { kind: "entry", href: encodePath(file), title: name, where: router ?? kind, text };
    }),
    ...[...groupBy(subjects, ({ system }) => system)].map(([system, own]): Found => ({
      kind: "system",
      href: encodePath(systems.get(system)!),
      title: system,
      where: plural(own.length, "subject"),
      text: "",
    })),
    ...subjects.map((subject): Found => ({
      kind: "subject",
      href: encodePath(systems.get(subjectKey(subject))!),
      title: subject.name,
      where: subject.system,
      text: (tables.get(subject.name) ?? [])
        .flatMap((name) => (name === subject.name ? [] : shownText(name)))
        .join(", "),
    })),
  ];
}
