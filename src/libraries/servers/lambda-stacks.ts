// The routes that a stack of the AWS CDK or of SST gives to Lambda functions.
import path from "node:path";
import { remember } from "../../base/collections.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import { madeBy } from "./file-routes.js";
import { lambdaFunction, type LambdaEvent, type LambdaFunction } from "./lambda-templates.js";
import { pathsIn } from "./paths.js";

const CDK = ["aws-cdk-lib"];

const known = new WeakMap<Search, LambdaFunction[]>();

/**
 * Resolves a source path. A literal is relative to the package's root, and a computed one to the stack's own folder.
 */
function pathIn(given: Expression, file: string, { files }: Search): string | undefined {
  const plain = given.constant();
  if (plain !== undefined) return path.posix.join(files.textAbove(file, ["package.json"])?.folder ?? "", plain);
  const parts = madeBy(given, ["node:path"], /^(join|resolve)$/)
    ?.arguments.slice(1)
    .map((each) => each.constant());
  const rest = parts ?? [/^:\w*dirname(\/[^:]*)$/.exec(given.template() ?? "")?.[1]];
  return rest.includes(undefined) ? undefined : path.posix.join(file, "..", ...(rest as string[]));
}

/** The function that an integration is given. */
function integrated(integration: Expression, events: LambdaEvent[], search: Search): LambdaFunction[] {
  const given = madeBy(integration, CDK, /Integration$/)?.arguments ?? [];
  const [made] = given.flatMap((each) => madeBy(each, CDK, /^(Nodejs)?Function$/) ?? []);
  if (!made) return [];
  const [name, options] = [made.argument(1).constant() ?? "", made.argument(2)];
  const handler = options.property("handler").constant() ?? "handler";
  const asset = madeBy(options.property("code"), CDK, /^fromAsset$/);
  const source = pathIn(asset?.argument(0) ?? options.property("entry"), made.file(), search);
  if (source === undefined) return [];
  return asset
    ? lambdaFunction(name, handler, source, events)
    : lambdaFunction(name, `index.${handler}`, "", events, source);
}

/** The name of a member of one of the CDK's enums, or a string. */
function wordOf(given: Expression): string {
  return given.constant() ?? given.origins()[0]?.path.split(".").at(-1) ?? "";
}

/** @param options The route's options, followed by the defaults that it inherits. */
function guardsIn(options: Expression[]): string[] {
  const first = (...keys: string[]): Expression | undefined =>
    options
      .flatMap((each) => (each.isObject() ? keys.map((key) => each.property(key)) : []))
      .find((each) => each.isGiven());
  const authorizer = first("authorizer", "defaultAuthorizer", "authorizationType");
  const isOpen = !authorizer || /NONE|NoneAuthorizer/.test(wordOf(authorizer));
  return [
    ...(isOpen ? [] : [authorizer.name() ?? "authorizer"]),
    ...(first("apiKeyRequired")?.isTrue() ? ["apiKey"] : []),
  ];
}

function restRoute(call: LibraryCall, search: Search): LambdaFunction[] {
  const { calls, annotated } = call.receiver;
  const parts = calls
    .filter(({ name }) => /^(addResource|resourceForPath)$/.test(name))
    .map((each) => pathsIn(each.argument(0))[0]!);
  const defaults = calls.toReversed().flatMap((each) => each.arguments.filter((given) => given.isObject()));
  const guards = guardsIn([call.argument(2), ...defaults.map((each) => each.property("defaultMethodOptions"))]);
  const request = { method: wordOf(call.argument(0)), path: [annotated ? "…" : "", ...parts].join("/") };
  return integrated(call.argument(1), [{ source: "http", request, guards }], search);
}

function httpRoutes(call: LibraryCall, search: Search): LambdaFunction[] {
  const options = call.argument(0);
  const guards = guardsIn([options, ...(call.receiver.calls[0]?.arguments ?? [])]);
  const methods = options.property("methods").isGiven() ? options.property("methods").elements().map(wordOf) : ["ANY"];
  const events = methods.map((method) => ({
    source: "http",
    request: { method, path: pathsIn(options.property("path"))[0]! },
    guards,
  }));
  return integrated(options.property("integration"), events, search);
}

/** SST's `sst` is a global, so `api.route("GET /notes", "notes.list")` is recognised by its arguments. */
function sstRoutes(search: Search): LambdaFunction[] {
  const { files } = search;
  if (!files.textAbove("", ["sst.config.ts"])) return [];
  return search.arguments("route").flatMap(([key, given, options]) => {
    const [, method, address] = /^([A-Z]+) (\/\S*)$/.exec(key?.constant() ?? "") ?? [];
    const handler = given?.isObject() ? given.property("handler").constant() : given?.constant();
    if (!method || !address) return [];
    const guards = options?.property("auth").isObject() ? ["auth"] : [];
    const event = { source: "http", request: { method, path: address }, guards, mayHaveMore: guards.length === 0 };
    return lambdaFunction("", handler, "", [event]);
  });
}

/** The functions of all stacks. Their modules are relative to the project's root. */
export function stackFunctions(search: Search): LambdaFunction[] {
  return remember(known, search, () => [
    ...search.calls(CDK, "addMethod").flatMap((call) => restRoute(call, search)),
    ...search.calls(CDK, "addRoutes").flatMap((call) => httpRoutes(call, search)),
    ...sstRoutes(search),
  ]);
}
