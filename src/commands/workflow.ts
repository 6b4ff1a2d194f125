// The GitHub Actions workflow that `init` prints, fitted to the project.
import fs from "node:fs";
import path from "node:path";
import { LOCKS } from "package-manager-detector/constants";
import { detect } from "package-manager-detector/detect";
import { foldersUp, isInside, relativePath } from "../base/files.js";
import type { Config } from "../config/config.js";
import { CACHE_FOLDER } from "../engine/store.js";
import { repositoryTop } from "../project/ignored.js";
import { scaffold } from "./scaffold.js";

/** Each `run` starts only the project's own seqdoc. A bare `npx` or `bunx` would fetch whatever has that name. */
const COMMANDS = {
  npm: { install: "npm ci", run: "npx --no -- seqdoc" },
  pnpm: { install: "pnpm install --frozen-lockfile", run: "pnpm exec seqdoc" },
  yarn: { install: "yarn install --frozen-lockfile", run: "yarn --silent seqdoc" },
  "yarn@berry": { install: "yarn install --immutable", run: "yarn seqdoc" },
  bun: { install: "bun install --frozen-lockfile", run: "bun run --silent seqdoc" },
};

export async function workflowFor(config: Config, branch: string): Promise<string> {
  const top = repositoryTop(config);
  const folders = [...foldersUp(config.root)].filter((folder) => isInside(top, folder));
  const nearest = (...names: string[]): string | undefined =>
    folders.flatMap((folder) => names.map((name) => path.join(folder, name))).find((file) => fs.existsSync(file));
  const textOf = (file: string | undefined): string => (file ? fs.readFileSync(file, "utf8") : "");
  const fromTop = (file: string): string => relativePath(top, file) || ".";

  const lock = nearest(
    ...Object.keys(LOCKS).filter((name) => LOCKS[name]! in COMMANDS && name.match(/lock|shrinkwrap/)),
  );
  const found = await detect({ cwd: config.root, stopDir: top });
  const isBerry = found?.agent === "yarn@berry" || textOf(lock).includes("\n__metadata:");
  const name = found && found.name in COMMANDS ? (found.name as keyof typeof COMMANDS) : "npm";
  const manager = isBerry ? "yarn@berry" : name;
  const { install, run } = COMMANDS[manager];
  const installFolder = path.dirname(lock ?? nearest("package.json") ?? path.join(config.root, "package.json"));
  const nodeFile = nearest(".nvmrc", ".node-version");
  const directory = fromTop(config.root);

  return scaffold(config, "workflow.yml.eta", {
    branch,
    manager,
    /** Set only if package.json names no version, since it is an error to give two. */
    pnpmVersion: found?.version ? undefined : /^lockfileVersion: '?6/.test(textOf(lock)) ? 8 : 10,
    install: lock ? install : `${name} install`,
    installFolder: fromTop(installFolder),
    run,
    directory,
    cache: path.posix.join(directory, CACHE_FOLDER),
    nodeFile: nodeFile && Number(/\d+/.exec(textOf(nodeFile))?.[0] ?? 20) >= 20 && fromTop(nodeFile),
    site: config.site && path.posix.join(directory, config.site),
    repins: config.repository !== undefined,
  });
}
