// Next.js finds its entries by the names of files and of their exports.
import { words, type Condition } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Exported, Expression, Search } from "../code.js";
import type { ExportedEntry, Layer, Request, Signature } from "../entries.js";
import { objectFact } from "../facts.js";
import type { Library } from "../model.js";
import { addressText, pathText } from "./path-texts.js";
import { anyOf, ANY_METHOD, covers, fixedMethod, HTTP_METHODS, joinPaths, requestStart, whenAll } from "./paths.js";
import { cookieRow, responseRow } from "./responses.js";

/** Each gives the folder that holds `app` or `pages`, and the route's folders. */
const ROUTE_HANDLER = /^(.*?\/)??app\/((?:[^/]+\/)*)route\.[jt]sx?$/;
const API_ROUTE = /^(.*?\/)??pages\/(api\/.*?)(?:\/index)?\.[jt]sx?$/;
const MIDDLEWARE = /^(.*\/)?(?:middleware|proxy)\.[jt]s$/;
const ROOT_LAYOUT = /(^|\/)app\/([([][^/]*\/)*layout\.[jt]sx?$/;
const ACTION = "use server";
const REQUEST: Signature = { package: "next", parameters: ["NextRequest"] };
const API: Signature = { package: "next", parameters: ["NextApiRequest", "NextApiResponse"] };

function pathOf(folders: string): string {
  const parts = folders.split("/").filter((part) => !/^\(.*\)$|^@/.test(part));
  return joinPaths(...parts.map((part) => part.replace(/^\[+\.\.\.(.*?)\]+$/, "*$1").replace(/^\[(.*)\]$/, ":$1")));
}

function routeOf(file: string): string | undefined {
  const [, , folders] = ROUTE_HANDLER.exec(file) ?? API_ROUTE.exec(file) ?? [];
  return folders === undefined ? undefined : pathOf(folders);
}

/** A matcher is a path with `:name*` for its rest, or holds a regular expression. */
function matches(matcher: Expression, path: string): boolean | Condition {
  const source = (matcher.isObject() ? matcher.property("source") : matcher).constant();
  const perhaps = words("its matcher takes the request");
  if (source === undefined) return perhaps;
  let fits: boolean | Condition = perhaps;
  if (!source.includes("(")) fits = covers(source.replace(/:\w+\+$/, ":rest/*"), path, false);
  else if (!/[^?]:\w/.test(source) && URL.canParse(path, "http://host")) fits = matchesPattern(source, path) ?? perhaps;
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
function middlewareFor(isBeside: (folder: string) => boolean, request: Request | undefined, search: Search): Layer[] {
  const path = request?.path;
  const exports = search.exports(MIDDLEWARE).filter(({ file }) => isBeside(MIDDLEWARE.exec(file)![1] ?? ""));
  const main = exports.find(({ name }) => /^(middleware|proxy|default)$/.test(name));
  const matcher = exports.find(({ name, file }) => name === "config" && file === main?.file)?.value.property("matcher");
  const takes = (each: Expression): boolean | Condition =>
    path === undefined ? words("its matcher takes the page") : matches(each, path);
  const fits =
    !matcher?.isGiven() ||
    anyOf(
      matcher
        .elements()
        .slice(0, path ? undefined : 1)
        .map(takes),
    );
  if (!main || !fits) return [];
  const name = main.name === "default" ? undefined : main.name;
  const facts = [
    request &&
      objectFact({
        method: fixedMethod(request.method),
        url: addressText(request.path),
        nextUrl: objectFact({ pathname: pathText(request.path) }),
      }),
  ];
  return [
    { kind: "before", refuses: "sending", handler: main.value, name, signature: REQUEST, facts, when: whenAll(fits) },
  ];
}

function entryOf({ file, name, directives }: Exported, search: Search): ExportedEntry | undefined {
  const route = (method: string, signature: Signature, [, root = "", folders]: string[]): ExportedEntry => {
    const path = pathOf(folders!);
    const layers = (request: Request): Layer[] => middlewareFor((folder) => folder === root, request, search);
    return { kind: "route", actor: CLIENT, signature, starts: () => [requestStart(method, path, layers)] };
  };
  const [handler, api] = [ROUTE_HANDLER.exec(file), API_ROUTE.exec(file)];
  const isMethod = HTTP_METHODS.toUpperCase().split(" ").includes(name);
  if (handler && isMethod && !/(^|\/)_/.test(handler[2]!)) return route(name, REQUEST, handler);
  if (api && name === "default") return route(ANY_METHOD, API, api);
  if (!directives.includes(ACTION)) return undefined;
  const isBeside = (folder: string): boolean =>
    file.startsWith(folder) && search.exports(ROOT_LAYOUT).some((layout) => layout.file.startsWith(`${folder}app/`));
  const layers = (): Layer[] => middlewareFor(isBeside, undefined, search);
  return { kind: "route", actor: CLIENT, starts: () => [{ layers }] };
}

export const next: Library = {
  name: "Next.js",
  family: "Servers",
  packages: ["next"],
  exported: { routeOf, directive: ACTION, entryOf },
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
    { methods: "unstable_cache", noise: true },
    { methods: "*", on: /^(Next|headers\(|cookies\(|useSearchParams\()/, noise: true },
    { methods: "headers cookies usePathname useSearchParams useParams useRouter", noise: true },
  ],
};
