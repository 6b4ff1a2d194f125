// Merges the routes of a handler that several calls register, so that it is drawn once.
import { diffArrays } from "diff";
import { uniqueBy } from "../../base/collections.js";
import { printCondition, words } from "../../flow/conditions.js";
import type { Hook, Layer, Start } from "../../libraries/entries.js";
import { whenAll } from "../../libraries/servers/paths.js";
import { idOf } from "../../syntax/compiler.js";
import { argumentsOf, isInvocation } from "../../syntax/nodes.js";
import type { Registration } from "./registrations.js";
import { sourceOf } from "./source.js";

interface Way {
  registration: Pick<Registration, "actor" | "signature" | "given">;
  start: Start;
}

interface Shared {
  layer: Layer;
  key: string;
  /** The starts on which the layer runs. */
  starts: Start[];
}

/** The most routes to name in a label. */
const MOST_NAMED = 2;

/** One start that represents all of a handler's registrations, or undefined if only one call registers it. */
export function sharedWay(registrations: Registration[]): Way | undefined {
  const all = uniqueBy(registrations, ({ node }) => node);
  const starts = all.length > 1 ? all.flatMap((registration) => registration.starts().slice(0, 1)) : [];
  if (starts.length < 2) return undefined;
  const { actor, signature } = all[0]!;
  const isAlike = all.every((each) => each.actor === actor && each.signature === signature);
  return {
    registration: isAlike ? { actor, signature } : {},
    start: { label: isAlike ? nameOfAll(starts) : undefined, layers: () => sharedLayers(starts) },
  };
}

function nameOfAll(starts: Start[]): string {
  const labels = starts.map(({ label }) => label ?? "another");
  return (labels.length > MOST_NAMED ? [labels[0], "others"] : labels).join(" or ");
}

/** Merges the layers of several starts, in order. A layer that only some of them run is put under a condition. */
function sharedLayers(starts: Start[]): Layer[] {
  const merged = starts.reduce<Shared[]>((known, start) => {
    const own = (start.layers?.() ?? []).map((layer) => ({ layer, key: keyOf(layer), starts: [start] }));
    const parts = diffArrays(known, own, { comparator: (a, b) => a.key === b.key });
    const rest = [...known];
    return parts.flatMap(({ added, removed, value }) => {
      if (added) return value;
      const taken = rest.splice(0, value.length);
      return removed ? taken : taken.map((each) => ({ ...each, starts: [...each.starts, start] }));
    });
  }, []);
  return merged.map(({ layer, starts: some }) => {
    const condition = some.length < starts.length ? words(`it serves ${nameOfAll(some)}`) : undefined;
    const shared = <Some extends Hook>(hook: Some): Some => ({
      ...hook,
      when: whenAll(condition, hook.when),
      // Drop the route's facts, since they may differ between routes.
      ...(some.length > 1 && { facts: undefined }),
    });
    return layer.kind === "catch" ? { ...layer, hooks: layer.hooks.map(shared) } : shared(layer);
  });
}

/** A key that is equal for two layers with the same function, factory arguments and condition. */
function keyOf(layer: Layer): string {
  const hooks = (layer.kind === "catch" ? layer.hooks : [layer]).map(({ handler, when }) => {
    const { node, values } = sourceOf(handler);
    const own = values().flatMap((value) => (value.kind === "closure" ? [idOf(value.node)] : []));
    const functions = [...own, ...handler.origins().map((origin) => `${origin.package} ${origin.path}`)];
    // Two calls of one factory count as equal if their arguments are written alike.
    const made =
      node && isInvocation(node)
        ? argumentsOf(node).map((each) => each.getText().replace(/[\s'"`]/g, ""))
        : values().map(({ key }) => key);
    return [functions.length > 0 ? functions : node && idOf(node), made, when && printCondition(when)];
  });
  return JSON.stringify([layer.kind, hooks]);
}
