// The functions that a file of the Serverless Framework or of AWS SAM declares, and the events that start them.
import { posix } from "node:path";
import { parseDocument } from "yaml";
import { remember } from "../../base/collections.js";
import type { Settings } from "../files.js";

export const TEMPLATES = ["serverless.yml", "serverless.yaml", "template.yaml", "template.yml"];

export interface LambdaFunction {
  name: string;
  /** The paths that its module may have, from the template's folder and with no extension. */
  modules: string[];
  export: string;
  events: LambdaEvent[];
}

export interface LambdaEvent {
  /** In lower case, such as `schedule` or `sqs`. */
  source: string;
  request?: { method: string; path: string };
  /** The checks that API Gateway makes before it lets a request through. */
  guards: string[];
  /** Whether the API may have an authorizer that the model cannot read. */
  mayHaveMore?: boolean;
}

const known = new WeakMap<Settings, LambdaFunction[]>();

/** Reads a nested value defensively, since a template may hold anything, and any part may be a variable. */
function at(node: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (inner, key) => (inner instanceof Object ? (inner as Record<string, unknown>)[key] : undefined),
    node,
  );
}

function textAt(node: unknown, ...keys: string[]): string | undefined {
  const found = at(node, ...keys);
  return typeof found === "string" ? found : undefined;
}

function entriesAt(node: unknown, ...keys: string[]): [string, unknown][] {
  const found = at(node, ...keys);
  return found instanceof Object ? Object.entries(found) : [];
}

/** @param source The file that is built into the handler's module. */
export function lambdaFunction(
  name: string,
  handler: string | undefined,
  folder: string,
  events: LambdaEvent[],
  source?: string,
): LambdaFunction[] {
  const [, module, exported] = /^(.+)\.([\w$]+)$/.exec(handler ?? "") ?? [];
  if (!module) return [];
  const path = posix.join(folder, source?.replace(/\.\w+$/, "") ?? module);
  // A template may name the compiled file.
  const built = /(?<![^/])(dist|\.?build|lib|out)\//;
  return [{ name, modules: [path, path.replace(built, "src/"), path.replace(built, "")], export: exported!, events }];
}

function serverlessEvent(source: string, options: unknown): LambdaEvent {
  if (source !== "http" && source !== "httpApi") return { source: source.toLowerCase(), guards: [] };
  const [method = "*", path = "{proxy+}"] =
    textAt(options)?.split(/\s+/) ?? ["method", "path"].map((key) => textAt(options, key));
  const authorizer = at(options, "authorizer");
  const name = [textAt(authorizer), textAt(authorizer, "name")].find((each) => /^[\w-]+$/.test(each ?? ""));
  const guards = [
    ...(authorizer ? [name ?? "authorizer"] : []),
    ...(at(options, "private") === true ? ["apiKey"] : []),
  ];
  return { source: "http", request: { method, path }, guards };
}

function serverlessFunctions(template: unknown): LambdaFunction[] {
  return entriesAt(template, "functions").flatMap(([name, options]) => {
    const events = entriesAt(options, "events").flatMap(([, event]) => entriesAt(event).slice(0, 1));
    return lambdaFunction(
      name,
      textAt(options, "handler"),
      "",
      events.map((event) => serverlessEvent(...event)),
    );
  });
}

function samEvent(template: unknown, event: unknown): LambdaEvent {
  const [type = "", options] = [textAt(event, "Type"), at(event, "Properties")];
  if (type !== "Api" && type !== "HttpApi") return { source: type.toLowerCase(), guards: [] };
  const api = ["RestApiId", "ApiId"].map((key) => textAt(options, key) ?? textAt(options, key, "Ref")).find(Boolean);
  const auths = [
    at(options, "Auth"),
    at(template, "Resources", api ?? "", "Properties", "Auth"),
    at(template, "Globals", type, "Auth"),
  ];
  const setting = (...keys: string[]): unknown =>
    auths.flatMap((auth) => keys.flatMap((key) => at(auth, key) ?? []))[0];
  const authorizer = textAt(setting("Authorizer", "DefaultAuthorizer"));
  const guards = [
    ...(authorizer && authorizer !== "NONE" ? [authorizer] : []),
    ...(setting("ApiKeyRequired") === true ? ["apiKey"] : []),
  ];
  return {
    source: "http",
    request: { method: textAt(options, "Method") ?? "*", path: textAt(options, "Path") ?? "{proxy+}" },
    guards,
  };
}

function samFunctions(template: unknown): LambdaFunction[] {
  return entriesAt(template, "Resources")
    .filter(([, resource]) => at(resource, "Type") === "AWS::Serverless::Function")
    .flatMap(([name, resource]) => {
      const setting = (key: string): string | undefined =>
        textAt(resource, "Properties", key) ?? textAt(template, "Globals", "Function", key);
      const events = entriesAt(resource, "Properties", "Events").map(([, event]) => samEvent(template, event));
      return lambdaFunction(
        name,
        setting("Handler"),
        setting("CodeUri") ?? "",
        events,
        textAt(resource, "Metadata", "BuildProperties", "EntryPoints", "0"),
      );
    });
}

/** A template that does not parse declares none. */
export function functionsIn(settings: Settings): LambdaFunction[] {
  return remember(known, settings, () => {
    const document = parseDocument(settings.text, { merge: true });
    const template: unknown = document.errors.length > 0 ? undefined : document.toJS({ maxAliasCount: -1 });
    return [...serverlessFunctions(template), ...samFunctions(template)];
  });
}
