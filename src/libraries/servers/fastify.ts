import { words } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Hook, Layer, Registers, Request, Signature, Start } from "../entries.js";
import { objectFact, type Fact } from "../facts.js";
import type { Library } from "../model.js";
import { withoutExceptions } from "./exceptions.js";
import { pluginsOf, type Plugin } from "./fastify-plugins.js";
import { pathText, urlText } from "./path-texts.js";
import { fixedMethod, HTTP_METHODS, joinPaths, pathsIn, requestStart, UNKNOWN_PART, whenAll } from "./paths.js";
import { cookieRow, responseRow } from "./responses.js";
import { callsOn } from "./routers.js";

const PACKAGES = ["fastify", "fastify-plugin", "@fastify/type-provider-typebox", "fastify-type-provider-zod"];
const ROOT = /^([fF]astify)?\(\)(\.\w+\(\))*$/;
const INSTANCE =
  /(^([fF]astify|FastifyInstance)?\(\)|(register|FastifyPlugin\w*|^fastifyPlugin|^)\(\)\.#0|^FastifyRequest\(\)\.server)(\.\w+\(\))*$/;
const REPLY = /(^FastifyReply\(\)|setErrorHandler\(\)\.#2|(?<!setErrorHandler\(\))\.#1)(\.\w+\(\))*$/;
const REQUEST = /^FastifyRequest\(\)$|\.#0$/;
const DECORATORS: [RegExp, string][] = [
  [/^FastifyRequest\(\)$/, "decorateRequest"],
  [/^FastifyReply\(\)(\.\w+\(\))*$/, "decorateReply"],
  [INSTANCE, "decorate"],
];
const RATE_LIMIT = "@fastify/rate-limit";
/** Plugins that check every request of the instance that registers them. */
const GUARDS = [RATE_LIMIT, "@fastify/bearer-auth", "@fastify/under-pressure"];
const MOST_NESTING = 12;

const HANDLER: Signature = { package: "fastify", parameters: ["FastifyRequest", "FastifyReply"] };
const BEFORE = ["onRequest", "preParsing", "preValidation", "preHandler"];
/** These are given a payload or an error before `done`. */
const TAKES_MORE = ["preParsing", "preSerialization", "onSend", "onError"];

/** An instance, and the plugins inside it down to the one that has the route. */
interface Way {
  root: PackageValue;
  plugins: Plugin[];
}

interface Named extends Hook {
  stage: string;
  /** For the rate limiter, the options that it is registered with. */
  limits?: Expression;
}

/** The hook of a plugin that checks requests. */
function guardHooks({ given }: Plugin, options: Expression): Named[] {
  const unnamed = given.origins().find((origin) => GUARDS.includes(origin.package))?.package;
  if (!unnamed || options.property("addHook").isFalse()) return [];
  const stage = options.property(unnamed === RATE_LIMIT ? "hook" : "addHook").constant() ?? "onRequest";
  return [{ stage, handler: given, unnamed, ...(unnamed === RATE_LIMIT && { limits: options }) }];
}

/** The rate limiter adds its hook to each route's own, unless the route's `config` says otherwise. */
function limitersOf(call: LibraryCall, added: Named[]): Named[] {
  const own = optionsOf(call).property("config").property("rateLimit");
  return added
    .filter(({ limits }) => limits && !own.isFalse() && (own.isGiven() || !limits.property("global").isFalse()))
    .map((hook) => ({ ...hook, stage: own.property("hook").constant() ?? hook.stage }));
}

function waysTo(way: Way, search: Search): Way[] {
  const outer = search
    .calls(PACKAGES, "register")
    .flatMap((call) => pluginsOf(call, search))
    .filter(({ instances }) => way.plugins.length < MOST_NESTING && instances.some(way.root.isOfSameObject));
  return outer.length === 0
    ? [way]
    : outer.flatMap((plugin) => waysTo({ root: plugin.call.receiver, plugins: [plugin, ...way.plugins] }, search));
}

/**
 * The hooks that apply inside some nested plugins. A hook also applies to the plugins that are already registered, so
 * hooks are ordered by when they were added.
 */
function hooksOn(instance: PackageValue, [next, ...below]: Plugin[], search: Search, depth = 0): Named[] {
  const inside = ({ instances: [given] }: Pick<Plugin, "instances">, rest: Plugin[] = []): Named[] =>
    given && depth < MOST_NESTING ? hooksOn(given, rest, search, depth + 1) : [];
  const inner = next ? [...next.before.flatMap((plugin) => inside(plugin)), ...inside(next, below)] : [];
  const handlesErrors = ({ stage }: Named): boolean => stage === "setErrorHandler";
  const others = (call: LibraryCall, hooks: Named[]): Named[] =>
    hooks
      .filter((hook) => !(handlesErrors(hook) && inner.some(handlesErrors)))
      .map((hook) => ({ ...hook, when: whenAll(call.conditionBeside(next?.call), hook.when) }));
  return callsOn(instance, search, PACKAGES, "addHook register setErrorHandler")
    .toSorted((a, b) => a.order(b) ?? 0)
    .flatMap((call): Named[] => {
      const [first, second] = [call.argument(0), call.argument(1)];
      if (call.name === "addHook") return others(call, [{ stage: first.constant() ?? "", handler: second }]);
      if (call.name === "setErrorHandler") return others(call, [{ stage: call.name, handler: first }]);
      return pluginsOf(call, search).flatMap((plugin) => {
        if (next && call.order(next.call) === 0 && plugin.given.mayBe(next.given)) return inner;
        return others(call, [...guardHooks(plugin, second), ...(plugin.isShared ? inside(plugin) : [])]);
      });
    });
}

function optionsOf(call: LibraryCall): Expression {
  if (call.name === "route") return call.argument(0);
  return call.argument(call.argument(1).isFunction() ? 3 : 1);
}

/**
 * What is known about the request. A route's `config` is unknown if there is an `onRoute` hook, which may change it.
 */
function requestFact(call: LibraryCall, { method, path }: Request, search: Search): Fact {
  const given = optionsOf(call).property("config");
  const isChanged = search.calls(PACKAGES, "addHook").some((hook) => hook.argument(0).constant() === "onRoute");
  const url = path.includes(UNKNOWN_PART) ? pathText(path) : { kind: "path" as const, text: path };
  const config: Fact = given.isGiven()
    ? { kind: "written", value: given, beside: { url, method: fixedMethod(method) } }
    : { kind: "object", members: { url, method: fixedMethod(method) }, isWhole: true };
  const raw = objectFact({ method: fixedMethod(method), url: urlText(path) });
  const routeOptions = objectFact({ method: fixedMethod(method), url, config: isChanged ? undefined : config });
  const routeConfig = routeOptions.members.config;
  return objectFact({ ...raw.members, originalUrl: urlText(path), raw, routeOptions, routerPath: url, routeConfig });
}

function layersOf(call: LibraryCall, { root, plugins }: Way, request: Request, search: Search): Layer[] {
  const facts = [requestFact(call, request, search)];
  const added = hooksOn(root, plugins, search);
  const limiters = limitersOf(call, added);
  const own = (option: string): Hook[] =>
    optionsOf(call)
      .property(option)
      .elements()
      .flatMap((handler) => (handler.isFunction() || handler.origins().length > 0 ? [{ handler }] : []));
  const hooks = (stage: string): Hook[] => {
    const parameters = [...HANDLER.parameters, ...(TAKES_MORE.includes(stage) ? [undefined] : []), "Done"];
    const signature: Signature = { ...HANDLER, parameters, next: parameters.length - 1, nextTakesError: true };
    const shared = added.filter((hook) => hook.stage === stage && !hook.limits);
    return [...shared, ...own(stage), ...limiters.filter((hook) => hook.stage === stage)].map((hook) => ({
      unnamed: stage,
      ...hook,
      signature,
    }));
  };
  const after = (stage: string, condition?: string): Layer[] =>
    hooks(stage)
      .toReversed()
      .map((hook) => ({
        ...hook,
        kind: "after",
        starts: stage === "onResponse" ? "sent" : "sending",
        when: whenAll(hook.when, condition ? words(condition) : undefined),
      }));
  const before = (hook: Hook): Layer =>
    hook.handler.parameters().length > (hook.signature!.next ?? Infinity)
      ? { ...hook, facts, kind: "middleware" }
      : { ...hook, facts, kind: "before", refuses: "sending" };

  const handlers = [...added.filter(({ stage }) => stage === "setErrorHandler"), ...own("errorHandler")].slice(-1);
  const signature = { ...HANDLER, parameters: [undefined, ...HANDLER.parameters] };
  const catching = [...hooks("onError"), ...handlers.map((hook) => ({ ...hook, signature, unnamed: "errorHandler" }))];
  const closing = [...after("onResponse"), ...after("onSend")];
  return [
    ...closing,
    ...(catching.length + closing.length > 0 ? [{ kind: "catch", runs: "all", hooks: catching } as const] : []),
    ...after("preSerialization", "the payload is an object"),
    ...BEFORE.flatMap(hooks)
      .flatMap((hook) => withoutExceptions(hook, request, search))
      .map(before),
  ];
}

export function startsOf(call: LibraryCall, search: Search): Start[] {
  const options = call.argument(0);
  const methods = call.name === "route" ? pathsIn(options.property("method")) : [call.name];
  const url = options.property(options.property("url").isGiven() ? "url" : "path");
  return waysTo({ root: call.receiver, plugins: [] }, search).flatMap((way) => {
    const prefixes = way.plugins.map(({ prefix }) => prefix);
    // Fastify's own command line starts the plugin that loads the others.
    const isRoot = (way.root.package === "fastify" && ROOT.test(way.root.path)) || way.plugins[0]?.isLoaded;
    const path = joinPaths(isRoot ? "" : UNKNOWN_PART, ...prefixes, ...pathsIn(call.name === "route" ? url : options));
    return methods.map((method) => {
      const start = {
        ...requestStart(method, path, (request) => layersOf(call, way, request, search)),
        isUnmounted: !isRoot,
      };
      return methods.length > 1 ? { ...start, facts: [requestFact(call, start.request!, search)] } : start;
    });
  });
}

const route: Registers = {
  kind: "route",
  actor: CLIENT,
  signature: HANDLER,
  handler(call) {
    const last = call.arguments.at(-1);
    return last?.isObject() ? last.property("handler") : last;
  },
  starts: startsOf,
};

export const fastify: Library = {
  name: "Fastify",
  family: "Servers",
  packages: PACKAGES,
  plugins: { method: "register", type: "FastifyInstance" },
  // The other packages only wrap or type a plugin, whose instance is Fastify's.
  ownerOf: ({ path }) => (/\.#\d/.test(path) ? "fastify" : undefined),
  members(owner, name, search) {
    const adder = DECORATORS.find(([path]) => path.test(owner.path))?.[1];
    const given = adder ? search.arguments(adder) : [];
    // A hook may put a function on each request instead.
    const assigned = REQUEST.test(owner.path) ? search.assignments(PACKAGES, name) : [];
    return [
      ...given.flatMap(([key, value]) => (key?.constant() === name && value?.isGiven() ? [value] : [])),
      ...assigned.flatMap(({ receiver, value }) => (REQUEST.test(receiver.path) && value.isFunction() ? [value] : [])),
    ];
  },
  rows: [
    { methods: `${HTTP_METHODS} all route`, on: INSTANCE, entry: route },
    // These wait for plugins to load, and reach no system.
    { methods: "register after ready", on: INSTANCE },
    // These come from `@fastify/multipart`, and read the request.
    { methods: "file files parts formData isMultipart", on: REQUEST, noise: true },
    { methods: "()", on: /^Done\(\)$/, noise: true, isNext: true },
    responseRow("send redirect callNotFound sendFile view", REPLY),
    cookieRow("setCookie cookie clearCookie", REPLY),
    // These come from `@fastify/sensible`.
    responseRow("badRequest unauthorized forbidden notFound conflict internalServerError", REPLY),
    { methods: "*", on: REPLY, noise: true },
    { methods: "*", on: /\.(log|httpErrors)$/, noise: true },
  ],
};
