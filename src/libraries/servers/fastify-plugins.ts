// The plugins that a call of Fastify's `register` adds: the one that it is given, or those that `@fastify/autoload` finds.
import { compareText } from "../../base/collections.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Exported } from "../files.js";
import { firstPathIn, joinPaths } from "./paths.js";

export interface Plugin {
  call: LibraryCall;
  given: Expression;
  /** What its function is given. */
  instances: PackageValue[];
  /** Whether `fastify-plugin` makes it work on the instance that registers it. */
  isShared: boolean;
  prefix: string;
  /** Whether it was found by its folder. */
  isLoaded?: true;
  /** The `autohooks` files that apply to it. */
  before: Plugin[];
}

const AUTO_HOOKS = /\/[_.]?auto_?hooks\.[^/]+$/i;
const INDEX = /\/index\.[^/]+$/;

function pluginOf(call: LibraryCall, given: Expression, prefix: string): Plugin {
  const wrapper = given.origins().find((origin) => origin.package === "fastify-plugin")?.calls[0];
  const fn = wrapper?.argument(0) ?? given;
  const instances = fn.isFunction() ? (fn.parameters()[0]?.origins() ?? []) : [];
  return { call, given, instances, isShared: wrapper !== undefined, prefix: wrapper ? "" : prefix, before: [] };
}

function prefixIn(options: Expression): string {
  const prefix = options.property("prefix");
  return firstPathIn(prefix);
}

export function pluginsOf(call: LibraryCall, search: Search): Plugin[] {
  const given = call.argument(0);
  const origins = given.origins();
  if (origins.some((origin) => origin.package === "@fastify/autoload")) return loadedBy(call, search);
  const exported = given.isFunction() || origins.length > 0 ? given : given.property("default");
  return [pluginOf(call, exported, prefixIn(call.argument(1)))];
}

/** The folder that `dir: join(__dirname, "routes")` names, from the project's root. */
function folderOf(call: LibraryCall): string | undefined {
  const [, ...parts] = call.argument(1).property("dir").origins()[0]?.calls.at(-1)?.arguments ?? [];
  const names = parts.map((part) => part.constant());
  if (names.length === 0 || names.includes(undefined)) return undefined;
  return decodeURI(new URL(`${names.join("/")}/`, `file:///${call.file()}`).pathname)
    .slice(1)
    .replace(/\/+/g, "/");
}

function loadedBy(call: LibraryCall, search: Search): Plugin[] {
  const folder = folderOf(call);
  if (folder === undefined) return [];
  const options = call.argument(1);
  const isOn = (name: string): boolean => options.property(name).isGiven() && !isOff(name);
  const isOff = (name: string): boolean => options.property(name).isFalse();
  const exports = search.files
    .paths(new RegExp(`^${folder.replace(/[^\w/]/g, "\\$&")}`))
    .flatMap(search.files.exportsOf);
  const files = exports.filter(({ name }) => name === "default").sort((a, b) => compareText(a.file, b.file));
  const holder = (file: string): string => file.slice(0, file.lastIndexOf("/") + 1);

  const prefixOf = ({ file }: Exported): string => {
    const own = exports.find((each) => each.file === file && each.name === "autoPrefix")?.value.constant();
    const folders =
      isOff("dirNameRoutePrefix") || (own && !isOn("appendAutoPrefix")) ? "" : holder(file).slice(folder.length);
    const path = isOn("routeParams") ? folders.replace(/__|(?<=^|\/)_/g, ":") : folders;
    return joinPaths(options.property("options").property("prefix").constant() ?? "", path, own ?? "");
  };
  const hooksFor = ({ file }: Exported): Plugin[] =>
    files
      .filter((each) => isOn("autoHooks") && AUTO_HOOKS.test(each.file))
      .filter((each) =>
        isOn("cascadeHooks") ? file.startsWith(holder(each.file)) : holder(file) === holder(each.file),
      )
      .sort((a, b) => holder(a.file).length - holder(b.file).length)
      .map(({ value }) => pluginOf(call, value, ""));
  // If a folder has an index file, its other files are not loaded.
  const isLoaded = ({ file }: Exported): boolean =>
    !AUTO_HOOKS.test(file) &&
    (INDEX.test(file) || !files.some((each) => INDEX.test(each.file) && holder(each.file) === holder(file)));
  return files.filter(isLoaded).map((each) => {
    const plugin = pluginOf(call, each.value, prefixOf(each));
    return { ...plugin, isShared: plugin.isShared || isOff("encapsulate"), isLoaded: true, before: hooksFor(each) };
  });
}
