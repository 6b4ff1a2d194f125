// Finds the HTTP server that carries an RPC server's requests, since its middleware runs first.
import type { LibraryCall, Search } from "../code.js";
import type { Layer } from "../entries.js";
import { splitPath } from "../servers/routers.js";
import { startsOfMount } from "../servers/mounts.js";

/** What runs before an entry. */
export interface Before {
  layers(): Layer[];
  /** What else may run, as phrases for a note. */
  unseen: string[];
}

export const NOTHING_BEFORE: Before = { layers: () => [], unseen: [] };

const UNSEEN_SERVER: Before = { layers: () => [], unseen: ["the server in front"] };

export function noteOf(unseen: string[]): string | undefined {
  return unseen.length > 0 ? `not shown: ${[...new Set(unseen)].join(" or ")} may stop this first` : undefined;
}

export function inTurn(...parts: Before[]): Before {
  return { layers: () => parts.flatMap(({ layers }) => layers()), unseen: parts.flatMap(({ unseen }) => unseen) };
}

/** @param carriers The calls that pass requests on, or that make the handler which does. */
export function carriedBy(carriers: LibraryCall[], search: Search): Before {
  const outer = carriers.map((carrier) => carrier.givenTo("use all post get delete createServer"));
  if (outer.some(({ length }) => length === 0)) return UNSEEN_SERVER;
  // `GET` and `DELETE` on the same path only open and close streams, or serve a console.
  const ways = outer.flat().filter(({ call }) => !/^(get|delete)$/.test(call.name));
  const [first] = ways;
  if (!first || ways.some(({ call }) => !call.isWrittenAs(first.call))) return UNSEEN_SERVER;
  const mayBeStopped = ways.every((way) => way.mayBeStopped);
  if (first.call.name === "createServer") return mayBeStopped ? UNSEEN_SERVER : NOTHING_BEFORE;
  return mountedBy(first.call, search, mayBeStopped);
}

/** @param mayBeStopped Whether the handler that `mount` adds may stop a request before it passes that on. */
export function mountedBy(mount: LibraryCall, search: Search, mayBeStopped = false): Before {
  const [start, other] = startsOfMount(mount, search);
  if (!start || other) return UNSEEN_SERVER;
  return {
    layers: () => withoutErrorHandlers((startsOfMount(withAllBelow(mount), search)[0] ?? start).layers?.() ?? []),
    unseen: mayBeStopped ? [`the handler of ${start.label}`] : [],
  };
}

/** Widens a `use` to the paths below its own, which it also serves, and which may have other middleware. */
function withAllBelow(mount: LibraryCall): LibraryCall {
  const { paths, handlers } = splitPath(mount.arguments);
  const [path = "", other] = paths ?? [];
  // Hono's `use` matches only the path that it is given.
  const isPrefix = mount.name === "use" && (paths === undefined || mount.receiver.package !== "hono");
  if (!isPrefix || other !== undefined || path.includes("*")) return mount;
  return mount.standingFor("use", [`${path.replace(/\/$/, "")}{/*rest}`, ...handlers], mount.receiver);
}

/** Drops the outer server's error handlers. What a procedure throws becomes its response, so they never see it. */
function withoutErrorHandlers(layers: Layer[]): Layer[] {
  return layers.flatMap((layer) =>
    layer.kind === "catch" ? [] : [layer.kind === "middleware" ? { ...layer, seesErrors: undefined } : layer],
  );
}
