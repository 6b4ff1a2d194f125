// Astro's endpoints are the code files under `pages`. Its middleware runs before them and before its actions.
import { CLIENT } from "../../flow/model.js";
import type { Search } from "../code.js";
import type { Layer, Request, Signature } from "../entries.js";
import type { FileEntries } from "../files.js";
import { firstArgument, type Library } from "../model.js";
import {
  configuredPath,
  eventFact,
  exportAt,
  fileRoute,
  foldersDownTo,
  hooksIn,
  keptOnRequest,
  METHOD_NAMES,
  pathOfFile,
  REQUEST_ROW,
} from "./file-routes.js";
import { ANY_METHOD, joinPaths, requestStart } from "./paths.js";
import { cookieRow, responseRow } from "./responses.js";

const PACKAGES = ["astro", "astro:middleware", "astro:actions"];
/** Captures the folder that holds `pages`, and the path below that. */
const ENDPOINT = /^(.*?\/)??pages\/(.+\.m?[jt]s)$/;
const CONFIGS = ["mjs", "ts", "js", "mts"].map((extension) => `astro.config.${extension}`);
const CONTEXT: Signature = { package: "astro", parameters: ["APIContext"] };
const MIDDLEWARE: Signature = { package: "astro", parameters: ["APIContext", "MiddlewareNext"], next: 1 };
const ON_CONTEXT = /Context\(\)$|\.#[01]$/;

function pathOf(file: string, { files }: Search): string | undefined {
  const below = ENDPOINT.exec(file)?.[2];
  if (below === undefined || /(^|\/)_/.test(below) || !files.dependsOn(file, ["astro"])) return undefined;
  return joinPaths(configuredPath(files.textAbove(file, CONFIGS), "base"), pathOfFile(below));
}

function middlewareIn(source: string, request: Request, search: Search): Layer[] {
  return hooksIn(exportAt(search, `${source}middleware`, "onRequest"), PACKAGES).map((hook) => ({
    ...hook,
    kind: "middleware",
    seesErrors: true,
    signature: MIDDLEWARE,
    facts: [eventFact(request)],
  }));
}

const endpoints: FileEntries = {
  sources: { packages: ["astro"], patterns: ["src/pages/**/*.{js,mjs,ts}", "src/middleware{,/index}.{js,mjs,ts}"] },
  namedAs: "request",
  routeOf: pathOf,
  entriesOf({ file, name }, search) {
    const layers = (request: Request): Layer[] => middlewareIn(ENDPOINT.exec(file)![1] ?? "", request, search);
    return [...METHOD_NAMES, ANY_METHOD].includes(name)
      ? [fileRoute(CONTEXT, name, pathOf(file, search)!, layers)]
      : [];
  },
};

export const astro: Library = {
  name: "Astro",
  family: "Servers",
  packages: PACKAGES,
  exported: [endpoints],
  members: keptOnRequest(PACKAGES, /\.locals$/),
  rows: [
    { methods: "()", on: /^MiddlewareNext\(\)$|\.#1$/, noise: true, isNext: true },
    { methods: "defineMiddleware", noise: true, callback: "never", returns: firstArgument },
    {
      methods: "defineAction",
      entry: {
        kind: "route",
        actor: CLIENT,
        signature: { package: "astro", parameters: [undefined, "ActionAPIContext"] },
        handler: (call) => call.argument(0).property("handler"),
        starts(call, search) {
          const source = foldersDownTo(call.file()).findLast((folder) => search.files.moduleAt(`${folder}actions`));
          // A form may post an action to any page, so a test of the path does not settle whether it is guarded.
          const layers = (): Layer[] => middlewareIn(source ?? "", { method: "POST", path: "/*" }, search);
          return call.keyPaths().map((keys) => requestStart("POST", `/_actions/${keys.join(".")}`, layers));
        },
      },
    },
    responseRow("redirect rewrite", ON_CONTEXT),
    { ...cookieRow("set delete", /\.cookies$/), label: (call) => `cookies.${call.name}` },
    { methods: "*", on: /\.cookies\b|(^MiddlewareNext\(\)|\.#1)\(\)/, noise: true },
    { methods: "ActionError getActionContext isInputError isActionError", noise: true },
    REQUEST_ROW,
  ],
};
