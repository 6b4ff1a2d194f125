// Next.js finds its entries by the names of files and of their exports.
import { words, type Condition } from "../../flow/conditions.js";
import type { Expression, Search } from "../code.js";
import type { Layer, Request, Signature } from "../entries.js";
import { objectFact } from "../facts.js";
import type { FileEntries } from "../files.js";
import type { Library } from "../model.js";
import {
  cachedRows,
  fileRoute,
  METHOD_NAMES,
  pathOfFolders,
  requestFact,
  routeStarting,
  urlFact,
} from "./file-routes.js";
import { anyOf, ANY_METHOD, covers, whenAll } from "./paths.js";
import { cookieRow, responseRow } from "./responses.js";

/** Each captures the folder that holds `app` or `pages`, and the route's folders. */
const ROUTE_HANDLER = /^(.*?\/)??app\/((?:[^/]+\/)*)route\.[jt]sx?$/;
const API_ROUTE = /^(.*?\/)??pages\/(api\/.*?)(?:\/index)?\.[jt]sx?$/;
const ROOT_LAYOUT = /^(.*?\/)??app\/([([][^/]*\/)*layout\.[jt]sx?$/;
const ACTION = "use server";
const REQUEST: Signature = { package: "next", parameters: ["NextRequest"] };
const API: Signature = { package: "next", parameters: ["NextApiRequest", "NextApiResponse"] };

/** A folder such as `@modal` is a slot, and not part of the path. */
function pathOf(folders: string): string {
  return pathOfFolders(folders.replace(/(^|\/)@[^/]*/g, ""));
}

/** A matcher is a path with `:name*` for its rest, or holds a regular expression. */
function matches(matcher: Expression, path: string): boolean | Condition {
  const source = (matcher.isObject() ? matcher.property("source") : matcher).constant();
  const perhaps = words("the middleware applies to the request");
  if (source === undefined) return perhaps;
  // A matcher such as `/((?!api|_next).*)` is already a regular expression.
  const isPattern = source.includes("(") && !/[^?]:\w/.test(source);
  const fits = isPattern ? (matchesPattern(source, path) ?? perhaps) : covers(source, path, false);
  const hasMore = matcher.isObject() && ["has", "missing"].some((key) => matcher.property(key).isGiven());
  return fits && hasMore ? perhaps : fits;
}

function matchesPattern(source: string, path: string): boolean | undefined {
  try {
    return new RegExp(`^${source}$`).test(path);
  } catch {
    return undefined;
  }
}

/** @param request Absent for a server action, which is posted to the page that uses it. */
function middlewareFor(root: string, request: Request | undefined, { files }: Search): Layer[] {
  const path = request?.path;
  // A folder with this name is ordinary code, and not Next.js's middleware.
  const exports = ["middleware", "proxy"]
    .map((name) => files.moduleAt(root + name))
    .flatMap((file) => (file?.includes("/index.") ? [] : files.exportsOf(file)));
  const main = exports.find(({ name }) => /^(middleware|proxy|default)$/.test(name));
  const matcher = exports.find(({ name, file }) => name === "config" && file === main?.file)?.value.property("matcher");
  const takes = (each: Expression): boolean | Condition =>
    path === undefined ? words("the middleware applies to the page") : matches(each, path);
  const fits =
    !matcher?.isGiven() ||
    anyOf(
      matcher
        .elements()
        .slice(0, path ? undefined : 1)
        .map(takes),
    );
  if (!main || !fits) return [];
  const name = main.name === "default" ? main.file.replace(/^.*\/|\.\w+$/g, "") : main.name;
  const facts = [request && objectFact({ ...requestFact(request).members, nextUrl: urlFact(request) })];
  return [
    { kind: "before", refuses: "sending", handler: main.value, name, signature: REQUEST, facts, when: whenAll(fits) },
  ];
}

const routes: FileEntries = {
  sources: { packages: ["next"], patterns: ["{,src/}app/**/route.[jt]s", "{,src/}{middleware,proxy}.[jt]s"] },
  namedAs: "request",
  routeOf(file) {
    const [, , folders] = ROUTE_HANDLER.exec(file) ?? API_ROUTE.exec(file) ?? [];
    return folders === undefined ? undefined : pathOf(folders);
  },
  entriesOf({ file, name }, search) {
    const handler = ROUTE_HANDLER.exec(file);
    const [, root = "", folders = ""] = handler ?? API_ROUTE.exec(file)!;
    const isRoute = handler ? METHOD_NAMES.includes(name) && !/(^|\/)_/.test(folders) : name === "default";
    const layers = (request: Request): Layer[] => middlewareFor(root, request, search);
    return isRoute ? [fileRoute(handler ? REQUEST : API, handler ? name : ANY_METHOD, pathOf(folders), layers)] : [];
  },
};

/** The layers that run before a server action in this file. */
export function actionLayers(file: string, search: Search): Layer[] {
  const roots = search.files.paths(ROOT_LAYOUT).map((layout) => ROOT_LAYOUT.exec(layout)![1] ?? "");
  const root = roots.findLast((each) => file.startsWith(each));
  return root === undefined ? [] : middlewareFor(root, undefined, search);
}

const actions: FileEntries = {
  routeOf: () => "",
  text: new RegExp(ACTION),
  namedAs: "function",
  entriesOf: ({ file, directives }, search) =>
    directives.includes(ACTION) ? [routeStarting(undefined, () => [{ layers: () => actionLayers(file, search) }])] : [],
};

export const next: Library = {
  name: "Next.js",
  family: "Servers",
  packages: ["next"],
  exported: [routes, actions],
  rows: [
    responseRow("json redirect error", /^NextResponse$/),
    responseRow("NextResponse", /^$/),
    responseRow("json send redirect end", /^NextApiResponse\(\)(\.\w+\(\))*$/),
    { ...responseRow("redirect permanentRedirect", /^$/), throws: true },
    { methods: "notFound forbidden unauthorized", on: /^$/, noise: true, throws: true },
    cookieRow("set delete", /cookies(\(\))?$/),
    { ...cookieRow("set delete", /cookies$/), onResult: true },
    {
      methods: "revalidatePath revalidateTag updateTag",
      effect: "write",
      isSync: true,
      system: () => "cache",
      subject: (call) => call.argument(0).template(),
    },
    ...cachedRows("unstable_cache"),
    { methods: "*", on: /^(Next|headers\(|cookies\(|useSearchParams\()/, noise: true },
    { methods: "after headers cookies unstable_noStore usePathname useSearchParams useParams useRouter", noise: true },
  ],
};
