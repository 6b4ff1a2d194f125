// Nitro, the server of Nuxt, finds routes, middleware and tasks by their folders, and gives names that need no import.
import { compareText, remember } from "../../base/collections.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Layer, Request } from "../entries.js";
import type { FileEntries } from "../files.js";
import type { Library } from "../model.js";
import { cachedRows, CODE_EXTENSION, fileRoute, madeBy, pathOfFile } from "./file-routes.js";
import { EVENT, H3_HELPERS, H3_PACKAGES, handlerParts, middlewareLayer } from "./h3.js";
import { ANY_METHOD, HTTP_METHODS, joinPaths } from "./paths.js";

const FRAMEWORKS = ["nuxt", "nuxt3", "nitro", "nitropack", "@analogjs/platform"];
const CONFIGS = ["nitro.config.ts", "nitro.config.js", "nitro.config.mjs"];
const FOLDERS = "api|routes|middleware|tasks|utils|plugins";
const IN_SERVER = new RegExp(`^((?:.*?/)??server/)(${FOLDERS})/(.+)`);
const AT_TOP = new RegExp(`^()(${FOLDERS})/(.+)`);
const SUFFIX = new RegExp(
  `(?:\\.(${HTTP_METHODS.replaceAll(" ", "|")}))?(?:\\.(?:dev|prod|prerender))?${CODE_EXTENSION.source}`,
);
const LAYER = /(^|\/)layers\/[^/]+\/(?=server\/$)/;

const HELPERS = new Set(H3_HELPERS.flatMap(({ methods }) => methods.split(/\s+/)));
const GIVEN_BY: [names: RegExp, name: string][] = [
  [
    /^(defineTask|defineWebSocketHandler|runTask|useStorage|useDatabase|(defineC|c)achedFunction|defineNitroPlugin|useNitroApp)$/,
    "nitropack",
  ],
  [
    /^((require|get|set|replace|clear)UserSession|defineOAuth\w+EventHandler|(hash|verify)Password)$/,
    "nuxt-auth-utils",
  ],
];

interface Place {
  /** The folder that holds `api`, `middleware` and the others. */
  server: string;
  folder: string;
  below: string;
}

function placeOf(file: string, { files }: Search): Place | undefined {
  if (!/(^|\/)(api|routes|tasks)\//.test(file) || !files.dependsOn(file, FRAMEWORKS)) return undefined;
  const top = files.textAbove(file, CONFIGS)?.folder;
  const atTop = top === undefined ? null : AT_TOP.exec(file.slice(top.length));
  const [, server, folder, below] = atTop ?? IN_SERVER.exec(file) ?? [];
  return folder && below ? { server: atTop ? top! : server!, folder, below } : undefined;
}

/** The files in one of the server's folders, and in the same folder of each of the application's layers. */
function filesIn(server: string, folder: string, { files }: Search): string[] {
  const application = (each: string): string => each.replace(LAYER, "$1");
  return files.paths(new RegExp(`(^|/)${folder}/`)).filter((file) => {
    const holder = file.slice(0, `/${file}`.lastIndexOf(`/${folder}/`));
    return application(holder) === application(server) && !file.endsWith(".d.ts");
  });
}

function middlewareOf(server: string, request: Request, search: Search): Layer[] {
  const isInLayer = (file: string): number => Number(/(^|\/)layers\//.test(file));
  return filesIn(server, "middleware", search)
    .toSorted((a, b) => isInLayer(a) - isInLayer(b) || compareText(a.toLowerCase(), b.toLowerCase()))
    .flatMap((file) => search.files.exportsOf(file).filter(({ name }) => name === "default"))
    .flatMap(({ file, value }) => {
      const { handler = value, layers } = handlerParts(value);
      const name = file
        .replace(CODE_EXTENSION, "")
        .replace(/\/index$/, "")
        .replace(/^.*\/(\d+[._-])?/, "");
      return [...layers(request), middlewareLayer({ handler, name }, request)];
    });
}

function pathOf({ folder, below }: Place): string {
  return joinPaths(folder === "api" ? folder : "", pathOfFile(below.replace(SUFFIX, "")));
}

const routes: FileEntries = {
  sources: {
    packages: FRAMEWORKS,
    patterns: [`{,src/,layers/*/}server/{${FOLDERS.replaceAll("|", ",")}}/**/*.{js,mjs,ts}`],
  },
  namedAs: "request",
  routeOf(file, search) {
    const place = placeOf(file, search);
    return place && /^(api|routes)$/.test(place.folder) ? pathOf(place) : undefined;
  },
  entriesOf({ file, name, value }, search) {
    if (name !== "default") return [];
    const place = placeOf(file, search)!;
    const { handler, layers } = handlerParts(value);
    const around = (request: Request): Layer[] => [...middlewareOf(place.server, request, search), ...layers(request)];
    return [{ ...fileRoute(EVENT, SUFFIX.exec(file)?.[1] ?? ANY_METHOD, pathOf(place), around), handler }];
  },
};

/** A socket's hooks. No middleware runs before them. */
const sockets: FileEntries = {
  namedAs: "job",
  routeOf: routes.routeOf,
  text: /defineWebSocketHandler/,
  entriesOf({ file, name, value }, search) {
    const hooks =
      name === "default"
        ? madeBy(value, H3_PACKAGES, /^defineWebSocketHandler$/)
            ?.argument(0)
            .members()
        : [];
    return (hooks ?? []).map((hook) => {
      const label = `${hook.name} ${pathOf(placeOf(file, search)!)}`;
      return { kind: "listener", actor: CLIENT, isNamedByLabel: true, starts: () => [{ label }], part: hook.value };
    });
  },
};

const tasks: FileEntries = {
  routeOf: (file, search) => (placeOf(file, search)?.folder === "tasks" ? "" : undefined),
  namedAs: "job",
  entriesOf({ file, name, value }, search) {
    const handler =
      name === "default" &&
      madeBy(value, H3_PACKAGES, /^defineTask$/)
        ?.argument(0)
        .property("run");
    const label = pathOfFile(placeOf(file, search)!.below).slice(1).replaceAll("/", ":");
    return handler
      ? [{ kind: "job", actor: "scheduler", isNamedByLabel: true, starts: () => [{ label }], handler }]
      : [];
  },
};

const ownNames = new WeakMap<Search, Map<string, string[]>>();

/** The files whose exports a file may use with no import. The server and the pages each have their own. */
function sharedFiles(file: string, search: Search): string[] {
  const { files } = search;
  const server = /^(?:.*?\/)??server\//.exec(file)?.[0] ?? files.textAbove(file, CONFIGS)?.folder;
  const top = files.textAbove(file, ["package.json"])?.folder ?? "";
  const known = remember(ownNames, search, () => new Map());
  return remember(known, `${top} ${server}`, () => [
    ...(server === undefined ? [] : filesIn(server, "utils", search)),
    ...files.paths(/(^|\/)(utils|composables)\/[^/]+$/).filter((each) => {
      const folder = each.startsWith(top) ? each.slice(top.length) : "";
      return folder.startsWith("shared/utils/") || (server === undefined && /^(app\/)?\w+\/[^/]+$/.test(folder));
    }),
  ]);
}

function autoImported(name: string, file: string, search: Search): Expression | undefined {
  const { files } = search;
  if (!files.dependsOn(file, FRAMEWORKS)) return undefined;
  // A default export goes by the name of its file.
  const isNamedSo = (each: string): boolean =>
    pathOfFile(each)
      .replace(/^.*\//, "")
      .replace(/[-_.](\w)/g, (_all, letter) => letter.toUpperCase()) === name;
  const own = sharedFiles(file, search)
    .filter((each) => isNamedSo(each) || files.mentions(each, name))
    .flatMap((each) => files.exportsOf(each))
    .find((each) => each.name === name || (each.name === "default" && isNamedSo(each.file)));
  if (own) return own.value;
  if (name === "$fetch") return search.imported("ofetch", name);
  const giver = HELPERS.has(name) ? "h3" : GIVEN_BY.find(([names]) => names.test(name))?.[1];
  return giver === undefined ? undefined : search.imported(giver, name);
}

export const nitro: Library = {
  name: "Nuxt and Nitro",
  family: "Servers",
  packages: ["nuxt", "nitro", "nitropack", "nuxt-auth-utils"],
  exported: [routes, sockets, tasks],
  autoImports: { modules: ["#imports"], find: autoImported },
  rows: [
    { methods: "requireUserSession", guard: true },
    ...cachedRows("defineCachedFunction cachedFunction"),
    {
      methods: "getUserSession setUserSession replaceUserSession clearUserSession hashPassword verifyPassword",
      noise: true,
    },
    { methods: "useStorage", noise: true },
    ...(["read", "write"] as const).map((effect) => ({
      methods:
        effect === "read"
          ? "get getItem getItems getItemRaw getKeys getMeta has hasItem keys"
          : "set setItem setItems setItemRaw setMeta del remove removeItem removeMeta clear",
      on: /^useStorage\(\)$/,
      effect,
      system: () => "storage",
      subject: (call: LibraryCall) => call.receiver.calls[0]?.argument(0).constant(),
    })),
  ],
};
