import fs from "node:fs";
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { folderInRepository } from "../base/files.js";
import { CONFIG_FILE, shippedFile } from "../base/package.js";
import { pageForFlow, surveyText } from "../check/survey.js";
import type { Config } from "../config/load.js";
import { Linker } from "../links/linker.js";
import { savePage } from "../pages/save.js";
import { readPages } from "../pages/store.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";
import { refreshedText } from "./refresh.js";
import { newPage, scaffold } from "./scaffold.js";

export interface InitResult {
  written: string[];
  /** A GitHub Actions workflow to copy. */
  workflow: string;
}

const EXAMPLE = "src/example.ts";

/** Writes the config and a first page, where there are none. A project with no code gets an example to draw. */
export async function init(options: ProjectOptions = {}): Promise<InitResult> {
  const written: string[] = [];
  const create = async ({ root }: Config, file: string, text: string): Promise<void> => {
    if (!fs.existsSync(path.join(root, file)) && savePage(root, file, undefined, text)) written.push(file);
  };
  await inProject(options, async ({ config, cache }) => {
    await cache.ask("annotations");
    const hasCode = cache.sourceFiles().some((file) => /(?<!\.d)\.[cm]?[jt]sx?$/.test(file));
    if (!hasCode) await create(config, EXAMPLE, await scaffold(config, "example.ts.eta", {}));
  });
  return inProject(options, async (context) => {
    const { config } = context;
    const page = await firstPage(context);
    if (page) await create(config, page.file, page.text);
    // Written down, the project's place in its repository is known in a copy that has no `.git` too.
    const directory = config.directory ?? folderInRepository(config.root);
    await create(config, CONFIG_FILE, await scaffold(config, "seqdoc.yaml.eta", { title: config.title, directory }));
    return { written, workflow: fs.readFileSync(shippedFile("templates/workflow.yml"), "utf8") };
  });
}

async function firstPage({ config, cache }: Context): Promise<{ file: string; text: string } | undefined> {
  if ((await readPages(config, cache)).pages.some(({ regions }) => regions.length > 0)) return undefined;
  const [flow] = (await cache.ask("annotations")).flows;
  const symbol = flow?.id ?? (await cache.ask("suggestions"))[0]?.symbol;
  if (!symbol)
    throw new SeqdocError(
      "Found no function that calls another, so there is nothing to draw. Run seqdoc in your project's root.",
    );
  const name = symbol.replace(/^.*\.[cm]?[jt]sx?#/, "");
  const slug = name
    .replace(/(?<=[a-z])(?=[A-Z])|[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();
  const file = pageForFlow(config, flow?.id ?? slug);
  const description =
    flow?.description ??
    `This page follows [\`${name}\`](# "code:${symbol}") from start to end. Write your own account around the diagram.`;
  const page = await surveyText(config, cache, file, await newPage(config, symbol, flow?.title || name, description));
  return { file, text: await refreshedText(page, new Linker(config), false) };
}
