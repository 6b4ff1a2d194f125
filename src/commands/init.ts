import fs from "node:fs";
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { shippedFile } from "../base/package.js";
import { pageForFlow, surveyPage } from "../check/survey.js";
import { CONFIG_FILE } from "../config/load.js";
import { Linker } from "../links/linker.js";
import { findPages, pageSource, readPage, savePage } from "../pages/store.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";
import { refreshedText } from "./refresh.js";
import { newPage, scaffold } from "./scaffold.js";

export interface InitResult {
  written: string[];
  /** A GitHub Actions workflow to copy. */
  workflow: string;
}

/** Writes the config and a first page, where there are none. */
export function init(options: ProjectOptions = {}): Promise<InitResult> {
  return inProject(options, async (context) => {
    const { config } = context;
    const files = [
      await firstPage(context),
      { file: CONFIG_FILE, text: await scaffold(config, "seqdoc.yaml.eta", { title: JSON.stringify(config.title) }) },
    ];
    const written: string[] = [];
    for (const each of files) {
      const isNew = each && !fs.existsSync(path.join(config.root, each.file));
      if (isNew && (await savePage(config.root, each.file, undefined, each.text))) written.push(each.file);
    }
    return { written, workflow: fs.readFileSync(shippedFile("templates/workflow.yml"), "utf8") };
  });
}

async function firstPage({ config, cache }: Context): Promise<{ file: string; text: string } | undefined> {
  for (const file of findPages(config)) {
    if ((await readPage(cache, file, pageSource(config.root, file))).regions.length > 0) return undefined;
  }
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
  const page = await readPage(cache, file, await newPage(config, symbol, flow?.title || name, description));
  return { file, text: await refreshedText(await surveyPage(config, cache, page), new Linker(config), false) };
}
