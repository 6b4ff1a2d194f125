// The files of `templates/site`, each replaced by the user's own of that name.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Eta } from "eta";
import { remember } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { oneLine } from "../base/words.js";
import { CONFIG_FILE, shippedFile } from "../base/package.js";
import type { Config } from "../config/config.js";
import { OWN_FOLDER, type SiteFiles } from "./names.js";
import { fileInProject } from "./project-files.js";

/** Only `serve` and the plugins use these, and put them in the page itself. */
const NOT_ASSETS = ["live.js", "live.css", "trail.js", "host.js", "host.css"];

/**
 * Assets that are joined from several files, so that every layout loads them all. The scripts all depend on `view.js`.
 */
const JOINED: Record<string, string[]> = {
  "shell.js": ["view.js", "shell.js", "catalogue.js"],
  "flow.css": ["flow.css", "map.css", "catalogue.css"],
};
const BROUGHT = Object.entries(JOINED).flatMap(([name, parts]) => parts.filter((part) => part !== name));

export interface Templates {
  /** Fills in `<name>.html.eta`. */
  fill(name: string, data: object): string;
  read(name: string): string;
  /** Styles, scripts and the icon. */
  assets: SiteFiles;
}

export function loadTemplates({ root, templates }: Pick<Config, "root" | "templates">): Templates {
  if (templates && !fs.existsSync(path.resolve(root, templates)))
    throw new SeqdocError(`\`templates\` names ${templates}, which does not exist.`, { file: CONFIG_FILE });
  const ownName = (name: string): string => path.posix.join(templates ?? "", "site", name);

  function read(name: string): string {
    const isOwn = templates && fs.existsSync(path.resolve(root, ownName(name)));
    const file = isOwn ? fileInProject(root, ownName(name)) : shippedFile(`templates/site/${name}`);
    if (!file) throw new SeqdocError("A template must be a file inside the project.", { file: ownName(name) });
    return fs.readFileSync(file, "utf8");
  }

  const eta = new Eta({ autoTrim: false });
  const compiled = new Map<string, ReturnType<Eta["compile"]>>();
  const assetNames = fs
    .readdirSync(shippedFile("templates/site"))
    .filter((name) => !name.endsWith(".eta") && ![...NOT_ASSETS, ...BROUGHT].includes(name));
  const searchLibrary = path.join(createRequire(import.meta.url).resolve("minisearch"), "../../umd/index.js");
  return {
    read,
    fill(name, data) {
      const file = `${name}.html.eta`;
      try {
        return eta.render(
          remember(compiled, name, () => eta.compile(read(file))),
          data,
        );
      } catch (error) {
        if (error instanceof SeqdocError || !templates) throw error;
        const [summary = ""] = (error as Error).message.split(/\n=+\n/);
        throw new SeqdocError(`This template fails: ${oneLine(summary)}`, { file: ownName(file) });
      }
    },
    assets: new Map([
      ...assetNames.map((name) => [`${OWN_FOLDER}/${name}`, (JOINED[name] ?? [name]).map(read).join("\n")] as const),
      [`${OWN_FOLDER}/minisearch.js`, fs.readFileSync(searchLibrary, "utf8").replace(/\/\/# sourceMappingURL.*/, "")],
    ]),
  };
}
