// A server of procedures gets its requests from a server of HTTP, whose middleware runs first.
import type { LibraryCall, Search } from "../code.js";
import type { Layer } from "../entries.js";
import { startsOfMount } from "../servers/mounts.js";

/** What runs before an entry. */
export interface Before {
  layers(): Layer[];
  /** What else may run, as a note words it. */
  unseen: string[];
}

export const NOTHING_BEFORE: Before = { layers: () => [], unseen: [] };

const UNSEEN_SERVER: Before = { layers: () => [], unseen: ["the server that takes the request"] };

export function noteOf(unseen: string[]): string | undefined {
  return unseen.length > 0 ? `what runs first in ${[...new Set(unseen)].join(" and in ")} is not shown` : undefined;
}

export function inTurn(...parts: Before[]): Before {
  return { layers: () => parts.flatMap(({ layers }) => layers()), unseen: parts.flatMap(({ unseen }) => unseen) };
}

/** @param carriers The calls that hand requests over, or that make the handler which does. */
export function carriedBy(carriers: LibraryCall[], search: Search): Before {
  const ways = carriers.flatMap((carrier) => waysTo(carrier, search));
  return ways.length === 1 ? ways[0]! : UNSEEN_SERVER;
}

function waysTo(carrier: LibraryCall, search: Search): Before[] {
  const outer = carrier.givenTo("use all post get delete createServer");
  if (outer.some(({ call }) => call.name === "createServer"))
    return [outer.some(({ mayBeStopped }) => mayBeStopped) ? UNSEEN_SERVER : NOTHING_BEFORE];
  const mounts = outer.filter(({ call }) => /^(use|all|post)$/.test(call.name));
  // `GET` and `DELETE` on the same path only open and close streams, or serve a console.
  if (mounts.length === 0) return outer.some(({ call }) => /^(get|delete)$/.test(call.name)) ? [] : [UNSEEN_SERVER];
  return mounts.flatMap(({ call, mayBeStopped }) => {
    const starts = startsOfMount(call, search);
    if (starts.length === 0) return [UNSEEN_SERVER];
    return starts.map(({ label, layers }) => ({
      layers: () => withoutErrorHandlers(layers?.() ?? []),
      unseen: mayBeStopped ? [`the handler of ${label}`] : [],
    }));
  });
}

/** What a procedure throws becomes its answer, so the outer server never sees it. */
function withoutErrorHandlers(layers: Layer[]): Layer[] {
  return layers.flatMap((layer) =>
    layer.kind === "catch" ? [] : [layer.kind === "middleware" ? { ...layer, seesErrors: undefined } : layer],
  );
}
