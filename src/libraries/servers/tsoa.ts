// tsoa generates a function that adds a route for each decorated method. The model reads the decorators, since that file is often absent.
import { words } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Decorated, Expression, LibraryCall, Search } from "../code.js";
import type { Layer, Request, Start } from "../entries.js";
import type { Library } from "../model.js";
import type { Dialect } from "./additions.js";
import { listedMiddleware } from "./controllers.js";
import { dialect as express } from "./express.js";
import { dialectOf } from "./mounts.js";
import { firstPathIn, joinPaths, requestStart } from "./paths.js";
import { startsOnRouter } from "./routers.js";

const PACKAGES = ["tsoa", "@tsoa/runtime", "tsoa-next"];
const CONFIGS = ["tsoa.json", "tsoa.yaml", "tsoa.yml", "tsoa.config.js", "tsoa.config.cjs"];

interface Scheme {
  name: string | undefined;
  scopes: Expression;
}

/**
 * A string under `routes` in the config above a file. The section `spec` has a `basePath` too, which is only for the
 * API docs.
 */
function setting(file: string, key: string, search: Search): { value: string; folder: string } | undefined {
  const config = search.files.textAbove(file, CONFIGS);
  const [, section = ""] = /\broutes["']?\s*:(\s*\{[^}]*|(?:\r?\n[ \t].*)*)/.exec(config?.text ?? "") ?? [];
  const [, value] = new RegExp(String.raw`\b${key}["']?\s*:\s*["']?([^"'\s,]+)`).exec(section) ?? [];
  return config && value ? { value, folder: config.folder } : undefined;
}

function named(holder: Expression, name: string): LibraryCall[] {
  return holder.decorators().filter((call) => call.name === name && PACKAGES.includes(call.receiver.package));
}

function authenticator(file: string, search: Search): Expression | undefined {
  const module = setting(file, "authenticationModule", search);
  const path =
    module && search.files.moduleAt(module.folder + module.value.replace(/^\.\//, "").replace(/\.[cm]?[jt]s$/, ""));
  return search.files.exportsOf(path).find(({ name }) => /^(express|koa|hapi)Authentication$/.test(name))?.value;
}

/** A request must pass all the schemes of one `@Security`. The method's decorators replace the class's. */
function securityLayers(
  { owner, declaration }: Decorated,
  dialect: Dialect,
  request: Request,
  search: Search,
): Layer[] {
  const own = named(declaration, "Security");
  const choices = named(declaration, "NoSecurity").length > 0 ? [] : own.length > 0 ? own : named(owner, "Security");
  return choices.flatMap((call, index) => {
    const given = call.argument(0);
    const schemes: Scheme[] = given.isObject()
      ? given.members().map(({ name, value }) => ({ name, scopes: value }))
      : [{ name: given.constant(), scopes: call.argument(1) }];
    return schemes.map(({ name, scopes }): Layer => ({
      kind: "before",
      handler: authenticator(call.file(), search) ?? call.self(),
      name: "Security",
      subject: [name, ...scopes.elements().map((each) => each.constant())].filter(Boolean).join(" "),
      signature: { ...dialect.signature, parameters: ["Request", undefined, undefined], next: undefined },
      facts: [
        dialect.requestFact(request, undefined),
        name,
        { kind: "list", items: scopes.elements().filter((each) => each.isGiven()) },
      ],
      isAlwaysGuard: true,
      when: index > 0 ? words("those before it have failed") : undefined,
      ...(index < choices.length - 1 && { isTried: true }),
    }));
  });
}

function startsOf(call: LibraryCall, search: Search, decorated: Decorated): Start[] {
  const { owner, declaration } = decorated;
  const [route] = named(owner, "Route");
  if (!route) return [];
  const parts = [route, call].map((each) => firstPathIn(each.argument(0)));
  const path = joinPaths(setting(call.file(), "basePath", search)?.value ?? "", ...parts).replace(/\{(\w+)\}/g, ":$1");
  const own = (dialect: Dialect, request: Request): Layer[] => {
    const listed = [owner, declaration].flatMap((each) => named(each, "Middlewares").toReversed());
    const hooks = listed
      .flatMap((each) => each.arguments.flatMap((given) => given.elements()))
      .map((handler) => ({ handler }));
    return [
      ...securityLayers(decorated, dialect, request, search),
      ...listedMiddleware(dialect, hooks, request, search),
    ];
  };
  const starts = search.calls(PACKAGES, "RegisterRoutes").flatMap((register) =>
    register
      .argument(0)
      .origins()
      .flatMap((router) => {
        const dialect = dialectOf(router);
        const found = dialect
          ? startsOnRouter(dialect, { call: register, router, paths: [path] }, call.name, search)
          : [];
        return found.map((start) => ({
          ...start,
          layers: () => [...start.layers!(), ...own(dialect!, start.request!)],
        }));
      }),
  );
  return starts.length > 0 ? starts : [requestStart(call.name, path, (request) => own(express, request))];
}

export const tsoa: Library = {
  name: "tsoa",
  family: "Servers",
  packages: PACKAGES,
  generated: { exports: ["RegisterRoutes"], signature: "TsoaRoute" },
  rows: [
    {
      methods: "Get Post Put Patch Delete Head Options",
      entry: {
        kind: "route",
        actor: CLIENT,
        starts: (call, search, decorated) => (decorated ? startsOf(call, search, decorated) : []),
      },
    },
    { methods: "setStatus getStatus setHeader getHeader getHeaders ValidateError", noise: true },
  ],
};
