// AWS Lambda's handlers: those that a template or a stack declares, and others by their usual names. Middy may wrap either.
import { shownText } from "../../base/secrets.js";
import type { Expression, Search } from "../code.js";
import { aroundIsUnknown, type Hook, type Layer, type Start } from "../entries.js";
import type { Exported, ExportedEntry, FileEntries } from "../files.js";
import type { Library } from "../model.js";
import { CODE_EXTENSION, hooksIn, routeStarting } from "./file-routes.js";
import { stackFunctions } from "./lambda-stacks.js";
import { functionsIn, TEMPLATES, type LambdaEvent, type LambdaFunction } from "./lambda-templates.js";
import { ANY_METHOD, joinPaths, requestStart } from "./paths.js";

const MIDDY = "@middy/core";
const TOOLS = [
  "@types/aws-lambda",
  "aws-lambda",
  MIDDY,
  "serverless",
  "aws-cdk-lib",
  "sst",
  "@aws-lambda-powertools/logger",
];
const UNDECLARED = aroundIsUnknown("AWS Lambda");

function declaredIn(file: string, search: Search): LambdaFunction[] {
  const { files } = search;
  const isLikely = /handler|lambda/i.test(file) || files.dependsOn(file, TOOLS);
  const template = files.textAbove(file, TEMPLATES, !isLikely);
  const module = file.replace(CODE_EXTENSION, "");
  return [
    ...(template
      ? functionsIn(template).filter(({ modules }) => modules.includes(module.slice(template.folder.length)))
      : []),
    ...stackFunctions(search).filter(({ modules }) => modules.includes(module)),
  ];
}

/**
 * Middy runs each `before` in order, and `after` and `onError` in reverse. A `before` that returns a value ends the
 * request.
 */
function middyParts(value: Expression): { handler?: Expression; layers(): Layer[] } {
  const chain = value.origins().find((origin) => origin.package === MIDDY)?.calls ?? [];
  const hooks = (stage: string): Hook[] =>
    chain.flatMap((call) => {
      if (call.name === stage) return hooksIn(call.argument(0));
      return hooksIn(call.name === "use" ? call.argument(0) : undefined).flatMap(({ handler, when }) => {
        if (!handler.isObject()) return stage === "before" ? [{ handler, when }] : [];
        return handler.property(stage).isFunction()
          ? [{ handler: handler.property(stage), when, name: handler.name(), unnamed: stage }]
          : [];
      });
    });
  return {
    handler: (chain.findLast(({ name }) => name === "handler") ?? chain[0])?.argument(0),
    layers: () => [
      ...(hooks("onError").length > 0
        ? [{ kind: "catch", runs: "all", hooks: hooks("onError").toReversed() } as const]
        : []),
      ...hooks("before").map((hook): Layer => ({ ...hook, kind: "before", refuses: "returning" })),
      ...hooks("after").map((hook): Layer => ({ ...hook, kind: "after" })),
    ],
  };
}

function startOf({ request, guards, mayHaveMore }: LambdaEvent, inner: () => Layer[], search: Search): Start {
  const method = /^(any|\*)$/i.test(request!.method) ? ANY_METHOD : request!.method;
  const path = request!.path
    .replace(/\$\{.*?\}+/g, "…")
    .replace(/\{([\w-]+)(\+?)\}/g, (_all, name, rest) => (rest ? "*" : ":") + name);
  const before = guards.map((name): Layer => ({
    kind: "before",
    handler: search.imported("aws-lambda", "authorizer"),
    name: shownText(name),
  }));
  const start = requestStart(method, joinPaths(path), () => [...before, ...inner()]);
  return { ...start, label: shownText(start.label!), ...(mayHaveMore && { note: aroundIsUnknown("API Gateway") }) };
}

function declaredEntries({ file, name, value }: Exported, search: Search): ExportedEntry[] {
  const functions = declaredIn(file, search).filter((each) => each.export === name);
  const { handler, layers } = functions.length > 0 ? middyParts(value) : { layers: () => [] };
  return functions.flatMap(({ name: label, events }): ExportedEntry[] => {
    const routes = events.filter(({ request }) => request);
    const other = events.find(({ request }) => !request);
    const all = routes.map((event) => ({
      ...routeStarting(undefined, () => [startOf(event, layers, search)]),
      handler,
    }));
    if (!other && routes.length > 0) return all;
    const actor = other?.source.startsWith("schedule") ? "scheduler" : other?.source === "sqs" ? "queue" : undefined;
    const starts = (): Start[] => [{ label: shownText(label), layers }];
    return [
      ...all,
      {
        kind: actor ? "job" : "listener",
        actor: actor ?? shownText(other?.source ?? "Lambda"),
        isNamedByLabel: true,
        starts,
        handler,
      },
    ];
  });
}

function declared(namedAs: "request" | "job"): FileEntries {
  return {
    namedAs,
    routeOf: (file, search) => (declaredIn(file, search).length > 0 ? "" : undefined),
    entriesOf: (exported, search) =>
      declaredEntries(exported, search).filter(({ kind }) => (kind === "route") === (namedAs === "request")),
  };
}

/** Handlers whose trigger is not known. */
const undeclared: FileEntries = {
  namedAs: "function",
  routeOf: (file, { files }) => (files.dependsOn(file, TOOLS) ? "" : undefined),
  text: /\b(handler|lambdaHandler|aws-lambda|middy)\b/,
  entriesOf({ file, name, value }, search) {
    if (!/^main$|handler$/i.test(name) || declaredIn(file, search).length > 0) return [];
    const { handler, layers } = middyParts(value);
    const isTyped = (): boolean =>
      value
        .parameters()[0]
        ?.origins()
        .some((origin) => origin.package === "aws-lambda") ?? false;
    const isHandler = handler !== undefined || /^(lambdaH|h)andler$/.test(name) || isTyped();
    return isHandler
      ? [{ kind: "handler", actor: "Lambda", starts: () => [{ layers, note: UNDECLARED }], handler }]
      : [];
  },
};

export const lambda: Library = {
  name: "AWS Lambda",
  family: "Servers",
  packages: ["aws-lambda", "@middy/*"],
  exported: [declared("request"), declared("job"), undeclared],
  rows: [{ methods: "getRemainingTimeInMillis", noise: true }],
};
