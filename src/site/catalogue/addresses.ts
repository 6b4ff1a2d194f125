// The catalogue's file names in the site. An entry's file name does not depend on what else is published.
import { remember } from "../../base/collections.js";
import type { NamedEntry } from "../../catalogue/entries.js";
import type { Subject } from "../../catalogue/subjects.js";
import { OWN_FOLDER, symbolNamer } from "../names.js";

export const CATALOGUE = `${OWN_FOLDER}/catalogue/`;
export const MAP = `${CATALOGUE}map.html`;
export const ENTRY_INDEX = `${CATALOGUE}entries.html`;
export const SYSTEM_INDEX = `${CATALOGUE}systems.html`;
/** The folder of the pages that list the entries which reach a function. Only `serve` has them. */
export const REACH = `${CATALOGUE}reach/`;

export function entryFiles(entries: NamedEntry[]): Map<NamedEntry, string> {
  const nameOf = symbolNamer();
  return new Map(entries.map((entry) => [entry, `${CATALOGUE}entries/${nameOf(entry.name)}.html`]));
}

export function subjectKey({ system, name }: Pick<Subject, "system" | "name">): string {
  return `${system}\n${name}`;
}

/** The files of systems and subjects, by system name and by subject key. */
export function systemFiles(subjects: Subject[]): Map<string, string> {
  const nameOf = symbolNamer();
  const systems = new Map<string, { folder: string; nameOf: (name: string) => string }>();
  const files = new Map<string, string>();
  for (const subject of subjects) {
    const system = remember(systems, subject.system, () => ({
      folder: `${CATALOGUE}systems/${nameOf(subject.system)}`,
      nameOf: symbolNamer(),
    }));
    files.set(subject.system, `${system.folder}.html`);
    files.set(subjectKey(subject), `${system.folder}/${system.nameOf(subject.name)}.html`);
  }
  return files;
}
