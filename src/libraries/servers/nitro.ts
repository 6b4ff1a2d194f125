// Nitro, the server of Nuxt, finds routes, middleware and tasks by their folders.
import { compareText } from "../../base/collections.js";
import { CLIENT } from "../../flow/model.js";
import type { LibraryCall, Search } from "../code.js";
import type { Layer, Request } from "../entries.js";
import type { FileEntries } from "../files.js";
import type { Library } from "../model.js";
import { cachedRows, CODE_EXTENSION, fileRoute, madeBy, pathOfFile } from "./file-routes.js";
import { EVENT, H3_PACKAGES, handlerParts, middlewareLayer } from "./h3.js";
import { autoImported, CONFIGS, filesIn, FRAMEWORKS, isInNitro, NITRO_CONFIGS } from "./nuxt-imports.js";
import { ANY_METHOD, HTTP_METHODS, joinPaths } from "./paths.js";

const FOLDERS = "api|routes|middleware|tasks|utils|plugins";
const IN_SERVER = new RegExp(`^((?:.*?/)??server/)(${FOLDERS})/(.+)`);
const AT_TOP = new RegExp(`^()(${FOLDERS})/(.+)`);
const SUFFIX = new RegExp(
  `(?:\\.(${HTTP_METHODS.replaceAll(" ", "|")}))?(?:\\.(?:dev|prod|prerender))?${CODE_EXTENSION.source}`,
);

interface Place {
  /** The folder that holds `api`, `middleware` and the others. */
  server: string;
  folder: string;
  below: string;
}

function placeOf(file: string, search: Search): Place | undefined {
  if (!/(^|\/)(api|routes|tasks)\//.test(file) || !isInNitro(file, search)) return undefined;
  const top = search.files.textAbove(file, NITRO_CONFIGS)?.folder;
  const atTop = top === undefined ? null : AT_TOP.exec(file.slice(top.length));
  const [, server, folder, below] = atTop ?? IN_SERVER.exec(file) ?? [];
  return folder && below ? { server: atTop ? top! : server!, folder, below } : undefined;
}

function middlewareOf(server: string, request: Request, search: Search): Layer[] {
  const isInLayer = (file: string): number => Number(/(^|\/)layers\//.test(file) || !file.startsWith(server));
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
    configs: CONFIGS,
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

export const nitro: Library = {
  name: "Nuxt and Nitro",
  family: "Servers",
  packages: ["nuxt", "nitro", "nitropack", "nuxt-auth-utils"],
  exported: [routes, sockets, tasks],
  autoImports: { modules: ["#imports", "hub:db", "@nuxthub/db"], find: autoImported },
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
