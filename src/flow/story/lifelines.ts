// Names and orders a story's lifelines. Each is a class, a system or a module. Older pages also have folders that
// several were merged into.
import { groupBy, remember } from "../../base/collections.js";
import type { View } from "../../config/view.js";
import { namedLifeline } from "../participants.js";
import { ACTOR_ID, allCalls, lifelinesUsed, mapBranches, type Flow, type Participant, type Step } from "../model.js";
import { CALLER } from "./choice.js";
import type { Tree } from "./tree.js";

/** Names that say nothing without the file or the folder. */
const NAMELESS = /^(index|route|page|mod|main|\+server|\+page\.server)$|^(object|default|prototype|exports|module)$/;
/** Folders that say nothing without the one above. */
const PLAIN_FOLDER = /^(src|lib|source|\[.*\]|\(.*\))$/;

/** Folders whose name would seem to stand for all the code. */
const NO_PARTY = /^(src|lib|source|server|app)$/;

/** Files that a server finds by their folder, and the exports that stand for such a file. */
const ROUTE_FILE = /^(route|\+server|\+page\.server)\.[cm]?[jt]sx?$/;
const ROUTE_EXPORT = "actions";
/** Files whose names do not say what they are about. */
const GENERIC_FILE =
  /^(config|utils?|helpers?|client|server|service|controller|handlers?|actions|router|routes|create|update|delete|get|list)\.[cm]?[jt]sx?$/;
const FACTORY = /^(?:create|make|build)([A-Z]\w*)$/;

const WORKSPACES = /^(packages|apps|libs)$/;

export interface Lifelines {
  /** Every lifeline that the explored flow has. */
  participants: Participant[];
  /** The file behind each lifeline that the author has not named. */
  files: Map<string, string>;
  /** Those that the view lists. */
  listed: Set<string>;
  /** Labels such as `orders route`, which older pages do not have. */
  reworded: Map<string, string>;
}

export function lifelinesOf(flow: Flow, { all }: Tree, view: View, rewords: boolean): Lifelines {
  const files = new Map<string, string>();
  for (const { step, facts } of all) {
    const { declaration, lifeline } = facts.target;
    if (declaration && lifeline.id === step.to && lifeline.kind !== "named")
      remember(files, step.to, () => declaration.file);
  }
  if (!flow.owner.startsWith("@")) remember(files, flow.owner, () => flow.site.file);
  const labels = (view.participants ?? []).map((entry) => (typeof entry === "string" ? entry : entry.label));
  const reworded = new Map<string, string>();
  for (const each of rewords ? flow.participants : []) {
    const label = files.has(each.id) ? plainerLabel(each, files.get(each.id)!) : undefined;
    if (label) reworded.set(each.id, label);
  }
  return {
    files,
    listed: new Set(labels.map((label) => namedLifeline(label).id)),
    participants: flow.participants,
    reworded,
  };
}

function folderLabel(folder: string): string {
  const parts = folder.split("/").filter(Boolean);
  return (
    parts.findLast((part, at) => !PLAIN_FOLDER.test(part) || WORKSPACES.test(parts[at - 1] ?? "")) ??
    parts.at(-1) ??
    "project"
  );
}

function folderOf(file: string): string {
  return file.replace(/\/?[^/]*$/, "");
}

/** A lifeline's short label, without the suffix that told it from lifelines which are not shown. */
function partyLabel({ id, label }: Participant, file: string | undefined): string {
  // An import that leads to no file is known by its path.
  if (file === undefined) return label.replace(/^\.\.?\/(.*\/)?/, "");
  const base = file.replace(/^.*\//, "");
  const own = id === file ? base : label.replace(/ \(.*\)$|^.*#/, "");
  const stem = (name: string): string => name.replace(/\.[cm]?[jt]sx?$/, "");
  const named = NAMELESS.test(own) || own.endsWith(".prototype") ? base : own;
  const folder = NAMELESS.test(stem(named)) && stem(named) !== "main" && folderOf(file) && folderLabel(folderOf(file));
  return folder && !NO_PARTY.test(folder) ? folder : named;
}

/** A label that says more than the name of a file or of a factory does, where there is one. */
function plainerLabel({ id, label }: Participant, file: string): string | undefined {
  const [base, folder] = [file.replace(/^.*\//, ""), folderLabel(folderOf(file))];
  const own = id === file ? base : label.replace(/ \(.*\)$|^.*#/, "");
  if (ROUTE_FILE.test(base) && (own === base || own === ROUTE_EXPORT)) return `${folder} route`;
  if (id !== file) return FACTORY.exec(own)?.[1];
  return GENERIC_FILE.test(base) && folderOf(file) && !NO_PARTY.test(folder) ? `${folder}/${base}` : undefined;
}

/** The flow with these steps, on the lifelines that they use. */
export function withLifelines(
  flow: Flow,
  steps: Step[],
  { participants, files, listed, reworded }: Lifelines,
  merged: Map<string, string>,
): Flow {
  const labels = new Map(
    participants.map((each) => [each.id, reworded.get(each.id) ?? partyLabel(each, files.get(each.id))]),
  );
  /** @param caller The lifeline on which the function that makes these steps is drawn. */
  const moved = (inner: Step[], caller: string): Step[] => {
    const idOf = (id: string): string =>
      merged.get(id) === CALLER ? caller : merged.has(id) ? `${merged.get(id)}/` : id;
    return inner.map((step) => {
      if (step.kind === "note") return { ...step, over: [...new Set(step.over.map(idOf))] };
      if (step.kind !== "call") return "branches" in step ? mapBranches(step, (each) => moved(each, caller)) : step;
      // On its caller's lifeline, a name of several words needs no module's name before it.
      const isPlain = merged.get(step.to) === CALLER && /[a-z][A-Z]/.test(step.label);
      const label =
        merged.has(step.to) && step.to !== step.from && !isPlain
          ? withOwner(labels.get(step.to)!, step.label)
          : step.label;
      const from = idOf(step.from);
      const to = merged.get(step.to) === CALLER ? from : idOf(step.to);
      return { ...step, from, to, label, steps: moved(step.steps, to) };
    });
  };
  const shown = merged.size > 0 ? moved(steps, flow.owner) : steps;
  const called = new Set(allCalls(shown).flatMap(({ from, to }) => [from, to]));
  const used = lifelinesUsed(shown);
  const known = new Map(participants.map((each) => [each.id, each]));
  // Listed lifelines keep the view's order. Systems come last, so that no arrow crosses back over them.
  const rank = (id: string): number => {
    const { role } = known.get(id) ?? {};
    if (id === ACTOR_ID || role === "actor") return 0;
    if (id === flow.owner || listed.has(id)) return 1;
    if (!called.has(id)) return 5;
    return role === "around" ? 2 : role === "system" ? 4 : 3;
  };
  const fixed = participants
    .map(({ id }) => id)
    .filter((id) => rank(id) < 2 && (used.has(id) || id === flow.owner || id === ACTOR_ID));
  const ids = [...new Set([...fixed, ...used])].toSorted((a, b) => rank(a) - rank(b));
  const parties = ids.map((id): Participant => {
    return known.has(id) ? { ...known.get(id)!, label: labels.get(id)! } : { id, label: folderLabel(id) };
  });
  return { ...flow, steps: shown, participants: toldApart(parties, files) };
}

function toldApart(parties: Participant[], files: Map<string, string>): Participant[] {
  const uses = groupBy(parties, ({ label }) => label);
  return parties.map((party) => {
    const place = files.get(party.id) ?? (party.id.endsWith("/") ? party.id : undefined);
    if (uses.get(party.label)!.length === 1 || place === undefined) return party;
    const folders = folderOf(place)
      .split("/")
      .filter((part) => part !== party.label && !PLAIN_FOLDER.test(part));
    if (party.id.endsWith("/"))
      return {
        ...party,
        label: `${party.label}/${uses.get(party.label)!.filter(({ id }) => id.endsWith("/")).length > 1 && folders.length > 0 ? ` (${folders.at(-1)})` : ""}`,
      };
    if (uses.get(party.label)!.every((other) => other === party || other.id.endsWith("/"))) return party;
    return { ...party, label: folders.length > 0 ? `${party.label} (${folders.at(-1)})` : `${party.label}/` };
  });
}

/**
 * Prefixes a label with its owner, unless the label already has all the owner's words, as `putPdfFile` has those of
 * `put-file.ts`.
 */
function withOwner(owner: string, label: string): string {
  const stem = owner.replace(/\..*/, "");
  const words = stem.toLowerCase().split(/[^a-z\d]+/);
  return /^\w+\.\w/.test(label) || words.every((word) => label.toLowerCase().includes(word))
    ? label
    : `${stem}.${label}`;
}

/** Merges the least used modules that make no calls into their callers, until at most `most` lifelines are left. */
export function mergeLifelines(flow: Flow, { files }: Lifelines, most: number): Map<string, string> {
  const calls = allCalls(flow.steps);
  const callers = new Set([flow.owner, ...calls.map(({ from }) => from)]);
  const busy = (id: string): number => calls.filter(({ to }) => to === id).length;
  const modules = flow.participants.map(({ id }) => id).filter((id) => files.get(id) === id && !callers.has(id));
  const taken = modules.toSorted((a, b) => busy(a) - busy(b)).slice(0, Math.max(0, flow.participants.length - most));
  return new Map(taken.map((id) => [id, CALLER]));
}
