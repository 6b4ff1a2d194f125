// Lays out the links between parts and systems as a graph of a few nodes. Nothing depends on how many entries do
// something, so adding a typical route does not change the map.
import { compareText, groupBy, uniqueBy } from "../base/collections.js";
import type { NamedEntry } from "./entries.js";
import { linksOf, partOf, type Link, type Part } from "./links.js";
import type { Scope } from "./scope.js";
import { compareSystems, USES } from "./subjects.js";

const MOST_NODES = 20;
/** The parts get up to this many nodes, however many systems there are. */
const ROOM_FOR_PARTS = 8;
/** An edge with more jobs or events than this names none of them. */
const MOST_SUBJECTS = 3;
/** The most names that a merged node lists. */
const MOST_MERGED = 6;
/** With more edges than this, systems that the same parts reach share a node. */
const MOST_EDGES = 22;
/** With more edges than this, edges have no labels, and each channel's node lists its jobs or events. */
const MOST_LABELLED = 16;

const STORES = new Set(["database", "files", "cache", "storage"]);

export interface MapNode {
  shape: "actor" | "part" | "channel" | "store" | "system";
  /** The lines of its label. The first is its name. */
  lines: string[];
  /** The names of the parts, or else of the systems or actors, that it stands for. */
  members: string[];
}

export interface MapEdge {
  from: MapNode;
  to: MapNode;
  lines: string[];
  onlyReads: boolean;
}

export interface SystemMap {
  nodes: MapNode[];
  edges: MapEdge[];
  /** Every link, including those of merged nodes. */
  links: Link[];
}

export function mapOf(entries: NamedEntry[], scope: Scope): SystemMap {
  const links = linksOf(entries, scope);
  const parts = uniqueBy(entries.map(partOf), ({ name }) => name).toSorted((a, b) => compareText(a.name, b.name));
  const outside = bundled(outsideNodes(links, scope.channels), links);
  const inside = partNodes(parts, Math.max(ROOM_FOR_PARTS, MOST_NODES - outside.length));
  const kept = merged(outside, MOST_NODES - inside.length);
  const isActor = ({ shape }: MapNode): boolean => shape === "actor";
  const nodes = [...kept.filter(isActor), ...inside, ...kept.filter((node) => !isActor(node))];
  const nodeOf = (end: Link["other"]): MapNode =>
    typeof end === "string"
      ? kept.find(({ members }) => members.includes(end))!
      : inside.find(({ members }) => members.includes(end.name))!;
  const ends = links.map((link) => {
    const pair = [nodeOf(link.part), nodeOf(link.other)];
    const [from, to] = isInward(link) ? pair.toReversed() : pair;
    return { link, from: from!, to: to!, order: nodes.indexOf(from!) * MOST_NODES + nodes.indexOf(to!) };
  });
  const bundles = [
    ...groupBy(
      ends.toSorted((a, b) => a.order - b.order),
      ({ order }) => order,
    ).values(),
  ].filter(([{ from, to }]) => from !== to);
  const isWorded = bundles.length <= MOST_LABELLED;
  for (const node of isWorded ? [] : kept.filter(({ shape }) => shape === "channel"))
    node.lines = [
      ...node.lines,
      ...subjectsIn(
        links.filter(({ other }) => other === node.members[0]),
        MOST_MERGED,
      ),
    ];
  const edges = bundles.map((bundle): MapEdge => {
    const [{ from, to }] = bundle;
    const own = bundle.map(({ link }) => link);
    const lines = isWorded && (to.members.length === 1 || to.shape === "part") ? wordsFor(own) : [];
    return { from, to, lines, onlyReads: own.every(({ verb }) => verb === "reads") };
  });
  return { nodes, edges, links };
}

function isInward({ verb }: Link): boolean {
  return verb === "receives" || verb === "is started by";
}

/** The jobs or events, unless there are too many to name. */
function subjectsIn(links: Link[], most: number): string[] {
  const subjects = [...new Set(links.flatMap(({ subject }) => subject ?? []))].toSorted(compareText);
  const hasOthers = links.some(
    ({ subject, verb }) => subject === undefined && (verb === "sends" || verb === "receives"),
  );
  return subjects.length > 0 && subjects.length <= most ? [...subjects, ...(hasOthers ? ["…"] : [])] : [];
}

function wordsFor(links: Link[]): string[] {
  const subjects = subjectsIn(links, MOST_SUBJECTS);
  if (subjects.length > 0) return subjects;
  const verbs = USES.filter((use) => links.some((link) => link.verb === use && !isInward(link)));
  const isChanged = verbs.includes("writes") || verbs.includes("sends");
  const words = verbs.flatMap((verb) => (verb !== "may write" ? verb : isChanged ? [] : "calls"));
  return words.length > 0 ? [words.join(", ")] : [];
}

/** The nodes for actors and systems, most important first. */
function outsideNodes(links: Link[], channels: Set<string>): MapNode[] {
  const bySystem = groupBy(
    links.filter(({ other }) => typeof other === "string"),
    ({ other }) => other as string,
  );
  const ranked = [...bySystem].map(([name, own]) => {
    const shape = shapeOf(name, own, channels);
    const node: MapNode = { shape, lines: [name], members: [name] };
    const isChanged = own.some(({ verb }) => verb === "writes" || verb === "sends");
    const isHost = name.includes(".");
    const ranks = [
      own.some(isInward),
      shape === "store",
      isChanged,
      own.some(({ verb }) => verb === "reads") && !isHost,
      isHost,
    ];
    return { node, rank: [...ranks, true].indexOf(true) };
  });
  return ranked
    .toSorted((a, b) => a.rank - b.rank || compareSystems(a.node.lines[0]!, b.node.lines[0]!))
    .map(({ node }) => node);
}

function shapeOf(system: string, links: Link[], channels: Set<string>): MapNode["shape"] {
  const isBroker = links.some(isInward) && links.some(({ verb }) => verb === "sends");
  if (channels.has(system) || isBroker) return "channel";
  return links.every(isInward) ? "actor" : STORES.has(system) ? "store" : "system";
}

/** Merges systems that the same parts reach, if there are too many edges. This removes crossings and loses no link. */
function bundled(nodes: MapNode[], links: Link[]): MapNode[] {
  const partsOf = ({ members }: MapNode): string[] =>
    [...new Set(links.flatMap(({ other, part }) => (other === members[0] ? part.name : [])))].toSorted(compareText);
  if (nodes.flatMap(partsOf).length <= MOST_EDGES) return nodes;
  const callers = new Set(links.filter(isInward).map(({ other }) => other));
  const groups = groupBy(nodes, (node) =>
    node.shape === "system" && !callers.has(node.members[0]!) && partsOf(node).length > 1
      ? partsOf(node).join("\n")
      : node,
  );
  return [...groups.values()].flatMap((group) => {
    const count = Math.ceil(group.length / MOST_MERGED);
    return [...groupBy(group, (node) => Math.floor((group.indexOf(node) * count) / group.length)).values()].map(
      (some) => {
        const members = some.flatMap((node) => node.members);
        return { shape: some[0].shape, lines: members, members };
      },
    );
  });
}

/** Merges the nodes that do not fit into "other callers" and "other systems". */
function merged(nodes: MapNode[], room: number): MapNode[] {
  for (let count = room; ; count--) {
    const rest = groupBy(nodes.slice(count), ({ shape }) => shape === "actor");
    const others = [...rest].map(([isActor, some]) =>
      isActor ? together("actor", "other callers", some) : together("system", "other systems", some),
    );
    if (count + others.length <= room) return [...nodes.slice(0, count), ...others];
  }
}

function together(shape: MapNode["shape"], title: string, nodes: MapNode[]): MapNode {
  if (nodes.length === 1) return nodes[0]!;
  const names = nodes.flatMap(({ lines }) => (shape === "part" ? lines[0]! : lines)).toSorted(compareText);
  const shown = names.length > MOST_MERGED ? [...names.slice(0, MOST_MERGED - 1), "…"] : names;
  return { shape, lines: [`${title}:`, ...shown], members: nodes.flatMap(({ members }) => members) };
}

/**
 * One node for each part or, if they do not fit, for each application. Applications that still do not fit share a node.
 */
function partNodes(parts: Part[], room: number): MapNode[] {
  const groups = groupBy(parts, ({ name, app }) => (parts.length <= room ? name : app));
  const lastOf = (folder: string): string => folder.replace(/.*\//, "");
  const apps = [...new Set(parts.flatMap(({ app }) => app ?? []))];
  const isShort = new Set(apps.map(lastOf)).size === apps.length;
  const nodes = [...groups.values()].map((some): MapNode => {
    const [{ app }] = some;
    const roles = some.map(({ role }) => role).join(", ");
    return {
      shape: "part",
      lines: app ? [isShort ? lastOf(app) : app, roles] : [roles],
      members: some.map(({ name }) => name),
    };
  });
  if (nodes.length <= room) return nodes;
  return [...nodes.slice(0, room - 1), together("part", "other applications", nodes.slice(room - 1))];
}
