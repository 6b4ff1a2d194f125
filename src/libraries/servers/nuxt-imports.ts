// The layers of a Nuxt application, and the names that Nuxt and Nitro auto-import into its files.
import path from "node:path";
import picomatch from "picomatch";
import { remember } from "../../base/collections.js";
import type { Expression, Search } from "../code.js";
import type { Settings } from "../files.js";
import { pathOfFile } from "./file-routes.js";
import { H3_HELPERS } from "./h3.js";

export const FRAMEWORKS = ["nuxt", "nuxt3", "nitro", "nitropack", "@analogjs/platform"];
export const NITRO_CONFIGS = ["nitro.config.ts", "nitro.config.js", "nitro.config.mjs"];
export const CONFIGS = ["nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs", ...NITRO_CONFIGS];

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

/** An application may have Nuxt only through a layer, and then its config is the only sign. */
export function isInNitro(file: string, { files }: Search): boolean {
  return files.dependsOn(file, FRAMEWORKS) || files.textAbove(file, CONFIGS, true) !== undefined;
}

/** The config above a file, and then those of the layers that it extends, by path or as packages of the workspace. */
function configsOf(file: string, { files }: Search): Settings[] {
  const own = files.textAbove(file, CONFIGS);
  const configs = new Set(own ? [own] : []);
  for (const config of configs)
    for (const layer of files.pathsIn(config, "extends")) {
      const folder = layer.startsWith(".")
        ? path.posix.join(config.folder, layer, "/").replace(/^\.\/$/, "")
        : files.folderOfPackage(layer);
      const found = folder === undefined ? undefined : files.textAbove(`${folder}package.json`, CONFIGS);
      if (found && found.folder === folder) configs.add(found);
    }
  return [...configs];
}

/** The files in one of the server's folders, and in the same folder of each of the application's layers. Its own come first. */
export function filesIn(server: string, folder: string, search: Search): string[] {
  const application = (each: string): string => each.replace(LAYER, "$1");
  const extended = configsOf(`${server}${folder}`, search).slice(1);
  const all = search.files.paths(new RegExp(`(^|/)${folder}/`)).filter((file) => !file.endsWith(".d.ts"));
  const servers = new Set([server, ...extended.map((layer) => `${layer.folder}server/`)].map(application));
  return [...servers].flatMap((each) =>
    all.filter((file) => application(file.slice(0, `/${file}`.lastIndexOf(`/${folder}/`))) === each),
  );
}

/** The files that a config's `imports.dirs` add. A folder gives only the files at its top. */
function addedFiles(config: Settings, isServer: boolean, { files }: Search): string[] {
  const isNitros = files.textAbove(`${config.folder}package.json`, NITRO_CONFIGS)?.folder === config.folder;
  const patterns = files.pathsIn(config, isServer && !isNitros ? "nitro.imports.dirs" : "imports.dirs").flatMap((dir) =>
    // Which folder a path starts from depends on the version, and on `srcDir`.
    ["", isServer ? "server" : "app"].flatMap((base) => {
      const written = path.posix.join(config.folder, base, dir.replace(/^[~@]{1,2}\//, ""));
      return [written, `${written}.*`, path.posix.join(written, "*")];
    }),
  );
  const fits = picomatch(patterns);
  return patterns.length > 0 ? files.paths(/(?<!\.d\.ts)$/).filter((file) => fits(file)) : [];
}

const ownNames = new WeakMap<Search, Map<string, string[]>>();

/** The files whose exports a file may use with no import. The server and the pages each have their own. */
function sharedFiles(file: string, search: Search): string[] {
  const { files } = search;
  const server = /^(?:.*?\/)??server\//.exec(file)?.[0] ?? files.textAbove(file, NITRO_CONFIGS)?.folder;
  const top = files.textAbove(file, ["package.json"])?.folder ?? "";
  const known = remember(ownNames, search, () => new Map());
  return remember(known, `${top} ${server} ${files.textAbove(file, CONFIGS)?.folder}`, () => {
    const configs = [...new Set([file, `${top}package.json`].flatMap((each) => configsOf(each, search)))];
    const tops = new Set([top, ...configs.map(({ folder }) => folder)]);
    const usual = [...tops].flatMap((layer) =>
      files.paths(/(^|\/)(utils|composables)\/[^/]+$/).filter((each) => {
        const folder = each.startsWith(layer) ? each.slice(layer.length) : "";
        return folder.startsWith("shared/utils/") || (server === undefined && /^(app\/)?\w+\/[^/]+$/.test(folder));
      }),
    );
    return [
      ...(server === undefined ? [] : filesIn(server, "utils", search)),
      ...usual,
      ...configs.flatMap((config) => addedFiles(config, server !== undefined, search)),
    ];
  });
}

/** NuxtHub gives the server a client of Drizzle, and the tables of `server/db/schema`. */
function givenByHub(name: string, file: string, search: Search): Expression | undefined {
  if (name !== "db" && name !== "schema") return undefined;
  const { files } = search;
  const configs = configsOf(file, search);
  if (!configs.some((config) => files.pathsIn(config, "modules").includes("@nuxthub/core"))) return undefined;
  if (name === "db") return search.imported("drizzle-orm", name);
  const schemas = files
    .paths(/(^|\/)server\/db\/schema[./]/)
    .filter((each) => configs.some(({ folder }) => each.startsWith(`${folder}server/`)));
  return search.oneOf(schemas.flatMap((each) => files.moduleOf(each) ?? []));
}

export function autoImported(name: string, file: string, search: Search): Expression | undefined {
  const { files } = search;
  if (!isInNitro(file, search)) return undefined;
  // A default export is named after its file.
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
  return giver === undefined ? givenByHub(name, file, search) : search.imported(giver, name);
}
