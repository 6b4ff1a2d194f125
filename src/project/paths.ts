// Classifies files by their paths.
import path from "node:path";
import picomatch from "picomatch";
import { remember } from "../base/collections.js";
import { foldersUp, relativePath, toPosix } from "../base/files.js";
import type { Disk } from "./disk.js";
import type { Config } from "../config/config.js";
import { isPath } from "../base/library-names.js";
import type { Unit } from "./tsconfig.js";

const TEST_FILE =
  /[.-](test|spec|e2e|mocks?|fakes?|stories|bench)\.[cm]?[jt]sx?$|(^|\/)(__(tests|mocks|fixtures)__|mocks|fakes|test-?(utils|helpers))[/.]/;
/** Matches only near the root, since a deeper folder named `test` may be a route or a feature. */
const TEST_FOLDER = /^(src\/|(packages|apps|libs)\/[^/]+\/(src\/)?)?(tests?|spec|e2e|testing|fixtures|cypress)\//;

export function isTestPath(relative: string): boolean {
  return TEST_FILE.test(relative) || TEST_FOLDER.test(relative);
}

export interface Paths {
  /** The path that users see. It is relative to the root, and keeps a source's `root` if that is a symbolic link. */
  shown(file: string): string;
  isTest(file: string): boolean;
  /** Whether git ignores it, and the config does not ask for it by name. */
  isIgnored(file: string): boolean;
  /** Whether it lies in a source of the project, not in a package. */
  isOwn(file: string): boolean;
  /** The name that the config gives to a file that it declares external. */
  externalName(file: string): string | undefined;
  /** The package that holds a file which is not the project's own. */
  packageOf(file: string): string;
}

export function createPaths(disk: Disk, config: Config, units: Unit[], isIgnored: (file: string) => boolean): Paths {
  const trees = (config.sources ?? []).flatMap(({ root }) => {
    const given = root && toPosix(path.resolve(config.root, root));
    return given ? [{ given, real: disk.realPath(given) }] : [];
  });
  const folders = new Set([toPosix(config.root), ...units.map(({ folder }) => folder)]);
  const namedFiles = new Set(
    (config.sources ?? []).flatMap(({ root = ".", include = [] }) =>
      include.map((file) => toPosix(path.resolve(config.root, root, file))),
    ),
  );
  const ignored = new Map<string, boolean>();
  const modelled = (config.libraries ?? []).flatMap(({ packages }) => packages.filter(isPath));
  const externals = [...modelled.map((each): [string, string] => [each, each]), ...Object.entries(config.external)].map(
    ([pattern, name]) => {
      const glob = pattern.replace(/^\.\/|\/$/g, "");
      return {
        name,
        matches: picomatch([glob, `${glob}/**`, `${glob}.{ts,tsx,mts,cts,js,jsx,mjs,cjs}`], { dot: true }),
      };
    },
  );
  const shownPaths = new Map<string, string>();
  const tests = new Map<string, boolean>();

  function shown(file: string): string {
    return remember(shownPaths, file, () => {
      const tree = trees.find(({ real }) => file.startsWith(`${real}/`));
      return relativePath(config.root, tree ? tree.given + file.slice(tree.real.length) : file);
    });
  }

  /** The path from the nearest unit's folder. */
  function withinUnit(file: string): string {
    for (const folder of foldersUp(path.posix.dirname(file)))
      if (folders.has(folder)) return file.slice(folder.length + 1);
    return shown(file);
  }

  /** Whether a file is a test. A test folder may have its own tsconfig, but a package named `test` is not one. */
  function isInTests(file: string): boolean {
    const inner = withinUnit(file);
    const unit = file.slice(0, -inner.length - 1);
    const isNested = !config.sources && unit.startsWith(`${disk.root}/`);
    return (
      isTestPath(inner) || (isNested && isTestPath(`${withinUnit(unit)}/`) && !disk.isFile(`${unit}/package.json`))
    );
  }

  /** Whether `sources` names the file itself, or an ignored folder that holds it. */
  function isNamed(file: string): boolean {
    return (
      namedFiles.has(file) || trees.some(({ real }) => file.startsWith(`${real}/`) && isIgnored(`${real}/package.json`))
    );
  }

  return {
    shown,
    isTest: (file) => remember(tests, file, () => isInTests(file)),
    isIgnored: (file) => remember(ignored, file, () => !isNamed(file) && isIgnored(file)),
    isOwn: (file) => !/(^|\/)node_modules\//.test(withinUnit(file)),
    externalName: (file) => externals.find(({ matches }) => matches(shown(file)))?.name,
    packageOf(file) {
      const name =
        /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ??
        path.posix.basename(file).replace(/\.d\.[cm]?ts$/, "");
      return name.replace(/^@types\/(?:(.+)__)?/, (_all, scope) => (scope ? `@${scope}/` : ""));
    },
  };
}
