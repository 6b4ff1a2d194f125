// Elysia runs hooks by stage. A hook applies to the routes added after it, and reaches other instances only if its
// scope says so.
import { remember, uniqueBy } from "../../base/collections.js";
import { words } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Layer, Request, Signature, Start } from "../entries.js";
import { objectFact } from "../facts.js";
import type { Library } from "../model.js";
import { hooksIn, REQUEST_ROW, requestFact } from "./file-routes.js";
import { behindFront } from "./fronts.js";
import { pathText } from "./path-texts.js";
import { HTTP_METHODS, joinPaths, pathsIn, requestStart, UNKNOWN_PART, whenAll } from "./paths.js";
import { responseRow } from "./responses.js";

const PACKAGES = ["elysia"];
const APP = /^(Elysia)?\(\)(\.(group|guard)\(\)\.#0)*$/;
const CONTEXT = /^(Context\(\))?$/;
const SIGNATURE: Signature = { package: "elysia", parameters: ["Context"] };
const MOST_MOUNTS = 12;

/** Each hook's stage, by the key that has it in a route's options. */
const STAGES: Record<string, number> = {
  request: 0,
  transform: 1,
  derive: 1,
  beforeHandle: 2,
  resolve: 2,
  afterHandle: 3,
  mapResponse: 4,
  afterResponse: 5,
  error: 6,
};
const RARE_METHODS = `use guard group macro derive mapResponse onRequest onTransform onBeforeHandle onAfterHandle onAfterResponse onError`;
const SETTINGS =
  /^(as|body|query|params|headers|cookie|response|detail|tags|type|parse|schema|config|seed|introspect)$/;
const OWN_MEMBERS = /^(request|set|cookie|status|error|redirect|server|store)$/;

interface Staged extends Hook {
  key: string;
  scope: string;
  /** Set where it comes from a plugin with a name, which Elysia applies once. */
  once?: Expression;
}

const callsBySearch = new WeakMap<Search, LibraryCall[]>();

/** Each call of a chain returns the instance, which keeps its access path short however many routes it has. */
function itself(call: LibraryCall): Expression {
  return call.self();
}

function isApp({ package: name, path }: PackageValue): boolean {
  return PACKAGES.includes(name) && APP.test(path);
}

function allCalls(search: Search): LibraryCall[] {
  return remember(callsBySearch, search, () =>
    [
      ...search.calls(PACKAGES, RARE_METHODS),
      ...search.callsBesideImport(PACKAGES, "resolve as decorate state"),
    ].filter(({ receiver }) => isApp(receiver)),
  );
}

/** The instances that a call uses. The parameter of a function that is declared elsewhere stands for the instance that it is given. */
function pluginsOf(use: LibraryCall): PackageValue[] {
  return use
    .argument(0)
    .elements()
    .flatMap((each) => (each.isFunction() ? (each.parameters()[0] ?? each.returned()) : each).origins())
    .filter((plugin) => isApp(plugin) && !plugin.isOfSameObject(use.receiver));
}

function settingOf(app: PackageValue, key: string): Expression | undefined {
  const setting = app.calls[0]?.isNew
    ? app.calls[0].argument(0).property(key)
    : app.heir?.baseArguments()[0]?.property(key);
  return setting?.isGiven() ? setting : undefined;
}

/** The hooks in the options of a route, a guard or a group, with those of the macros that these turn on. */
function hooksInOptions(options: Expression, search: Search, depth = 0): Staged[] {
  const scope = options.property("as").constant() ?? "local";
  return options.members().flatMap(({ name: key, value }): Staged[] => {
    if (Object.hasOwn(STAGES, key)) return hooksIn(value).map((hook) => ({ ...hook, key, scope, unnamed: key }));
    if (SETTINGS.test(key) || value.isFalse() || depth === MOST_MOUNTS) return [];
    const macros = allCalls(search)
      .filter(({ name }) => name === "macro")
      .map((call) => (call.argument(0).constant() === key ? call.argument(1) : call.argument(0).property(key)))
      .filter((macro) => macro.isFunction() || macro.isObject());
    // A macro that cannot be read, such as a package's, is assumed to be a guard.
    if (macros.length === 0)
      return [{ handler: search.imported("elysia", key), name: key, key: "beforeHandle", scope }];
    return hooksInOptions(macros[0]!.isFunction() ? macros[0]!.returned(value) : macros[0]!, search, depth + 1).map(
      (hook) => ({ ...hook, name: hook.name ?? key, scope }),
    );
  });
}

/** The hooks that an instance has when the call `until` is made or, without that, in the end. */
function hooksOf(app: PackageValue, search: Search, until?: LibraryCall, depth = 0): Staged[] {
  const calls = allCalls(search)
    .filter((call) => call.receiver.isOfSameObject(app) && (!until || (call.order(until) ?? -1) < 0))
    .toSorted((a, b) => a.order(b) ?? 0);
  return calls.reduce<Staged[]>((known, call) => {
    const widen = (hook: Staged): Staged =>
      hook.scope === "global"
        ? hook
        : { ...hook, scope: call.argument(0).constant() === "global" ? "global" : "scoped" };
    if (call.name === "as") return known.map(widen);
    const when = call.conditionBeside(until);
    return [...known, ...addedBy(call, search, depth).map((hook) => ({ ...hook, when: whenAll(when, hook.when) }))];
  }, []);
}

function addedBy(call: LibraryCall, search: Search, depth: number): Staged[] {
  if (call.name === "guard" && call.arguments.length === 1) return hooksInOptions(call.argument(0), search);
  if (call.name === "guard" || call.name === "group")
    return hooksOf(call.parameter(0).origins()[0]!, search, undefined, depth).filter(({ key }) => key === "request");
  if (call.name === "use") {
    return (depth < MOST_MOUNTS ? pluginsOf(call) : []).flatMap((plugin) => {
      const hooks = hooksOf(plugin, search, undefined, depth + 1);
      if (plugin.annotated) return hooks;
      return hooks
        .filter(({ scope, key }) => scope !== "local" || key === "request")
        .map((hook) => ({
          ...hook,
          scope: hook.scope === "global" ? "global" : "local",
          once: hook.once ?? (settingOf(plugin, "name") && hook.handler),
        }));
    });
  }
  const key = call.name.replace(/^on(.)/, (_all, letter) => letter.toLowerCase());
  const scope = (call.arguments.length > 1 && call.argument(0).property("as").constant()) || "local";
  const hooks = Object.hasOwn(STAGES, key) ? hooksIn(call.arguments.at(-1)) : [];
  return hooks.map((hook) => ({ ...hook, key, scope, unnamed: call.name }));
}

/** One path from an application down to a route. */
interface Way {
  path: string;
  /** The application. */
  top: PackageValue;
  hooks(): Staged[];
}

/** The paths from applications to what a call adds to its instance. */
function waysTo(call: LibraryCall, search: Search, depth = 0): Way[] {
  const app = call.receiver;
  const isNesting = (outer: LibraryCall): boolean => outer.parameter(0).origins()[0]!.isOfSameObject(app);
  const nesting = app.calls.findLast(isNesting);
  const isUsing = (use: LibraryCall): boolean =>
    use.name === "use" && pluginsOf(use).some((plugin) => plugin.isOfSameObject(app));
  const parents = depth === MOST_MOUNTS ? [] : nesting ? [nesting] : allCalls(search).filter(isUsing);
  const given = nesting ? (nesting.name === "group" ? nesting.argument(0) : undefined) : settingOf(app, "prefix");
  const prefix = given ? pathsIn(given)[0]! : "";
  const own = (): Staged[] => [
    ...(nesting?.arguments.filter((each) => each.isObject()) ?? []).flatMap((options) =>
      hooksInOptions(options, search),
    ),
    ...hooksOf(app, search, call),
  ];
  if (parents.length === 0)
    return [{ path: joinPaths(app.annotated ? UNKNOWN_PART : "", prefix), top: app, hooks: own }];
  return parents
    .flatMap((parent) => waysTo(parent, search, depth + 1))
    .map((way) => ({ ...way, path: joinPaths(way.path, prefix), hooks: () => [...way.hooks(), ...own()] }));
}

function layersOn({ top, hooks }: Way, options: Expression, request: Request, search: Search): Layer[] {
  const facts = [objectFact({ request: requestFact(request), path: pathText(request.path) })];
  // `onRequest` runs before a route is chosen, wherever it was added.
  const listed = [
    ...hooksOf(top, search).filter(({ key }) => key === "request"),
    ...[...hooks(), ...hooksInOptions(options, search)].filter(({ key }) => key !== "request"),
  ];
  const firstOf = (hook: Staged): Staged => (hook.once && listed.find(({ once }) => once?.mayBe(hook.once!))) || hook;
  const all = uniqueBy(listed, firstOf)
    .toSorted((a, b) => STAGES[a.key]! - STAGES[b.key]!)
    .map((hook) => ({ ...hook, signature: SIGNATURE, facts }));
  const at = (...keys: string[]): Staged[] => all.filter(({ key }) => keys.includes(key));
  const after = (hooks: Staged[]): Layer[] => hooks.map((hook): Layer => ({ ...hook, kind: "after" })).toReversed();
  const goesOn = at("resolve").length > 0 ? words("resolve has not answered") : undefined;
  return [
    ...after(at("afterResponse")),
    ...(at("error").length > 0 ? [{ kind: "catch", runs: "all", hooks: at("error") } as const] : []),
    // A `beforeHandle` that answers is still followed by the hooks that follow the handler.
    ...at("request", "transform", "derive").map(before),
    ...after(at("afterHandle", "mapResponse").map((hook) => ({ ...hook, when: whenAll(goesOn, hook.when) }))),
    ...at("beforeHandle", "resolve").map(before),
  ];
}

/** What `derive` and `resolve` give is added to the context, unless it is a response. */
function before(hook: Staged): Layer {
  return { ...hook, kind: "before", refuses: /^(request|beforeHandle)$/.test(hook.key) ? "returning" : "sending" };
}

function startsOf(call: LibraryCall, search: Search): Start[] {
  const at = Number(call.name === "route");
  const method = at ? pathsIn(call.argument(0))[0]! : call.name;
  return waysTo(call, search).map((way) => {
    const layers = (request: Request): Layer[] => layersOn(way, call.argument(at + 2), request, search);
    const start = requestStart(method, joinPaths(way.path, pathsIn(call.argument(at))[0]!), layers);
    return behindFront(start, way.top, search);
  });
}

/**
 * The values that these methods add to the context or its `store`. Each takes a name and a value, an object, or a
 * function that returns one.
 */
function valuesAdded(methods: RegExp, name: string, search: Search): Expression[] {
  return allCalls(search).flatMap((call) => {
    const given = call.arguments.at(-1);
    if (!given || !methods.test(call.name)) return [];
    const key = call.arguments.at(-2)?.constant();
    if (key !== undefined) return key === name ? [given] : [];
    const members = (given.isFunction() ? given.returned() : given).members();
    return members.filter((member) => member.name === name).map(({ value }) => value);
  });
}

export const elysia: Library = {
  name: "Elysia",
  family: "Servers",
  packages: PACKAGES,
  plugins: { method: "use", type: "Elysia" },
  members(owner, name, search) {
    const isStore = owner.path === "Context().store";
    if (!isStore && (owner.path !== "Context()" || OWN_MEMBERS.test(name))) return [];
    const added = valuesAdded(isStore ? /^state$/ : /^(decorate|derive|resolve)$/, name, search);
    return added.length > 0 ? added : [search.unknown];
  },
  rows: [
    {
      methods: `${HTTP_METHODS} all route`,
      on: APP,
      returns: itself,
      entry: {
        kind: "route",
        actor: CLIENT,
        signature: SIGNATURE,
        handler: (call) => call.argument(call.name === "route" ? 2 : 1),
        starts: startsOf,
      },
    },
    // A plugin that is a function is given the instance itself.
    { methods: "use", on: APP, gives: (call) => [call.self()], returns: itself },
    { methods: "handle fetch", on: APP },
    { methods: "*", on: APP, returns: itself },
    responseRow("status error redirect", CONTEXT),
    { ...responseRow("set remove", /\.cookie\.\w+$/), subject: (call) => call.receiver.path.split(".").at(-1) },
    { methods: "NotFoundError InternalServerError ParseError", noise: true },
    { methods: "*", on: /^t\b|^Context\(\)\.(set|server)\b/, noise: true },
    REQUEST_ROW,
  ],
};
