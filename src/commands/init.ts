import fs from "node:fs";
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { folderInRepository, foldersUp, isInside, relativePath } from "../base/files.js";
import { Git } from "../base/git.js";
import { CONFIG_FILE } from "../base/package.js";
import { pageForFlow, surveyText } from "../check/survey.js";
import { readManifest, type Config } from "../config/config.js";
import { loadConfig } from "../config/load.js";
import { allCalls } from "../flow/model.js";
import { hostFor } from "../links/hosts.js";
import { Linker } from "../links/linker.js";
import { defaultBranch } from "../links/pins.js";
import { savePage } from "../pages/save.js";
import { readPages } from "../pages/store.js";
import { repositoryTop } from "../project/ignored.js";
import { claimSiteFolder } from "../site/folder.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";
import { refuseLeaks } from "./publishing.js";
import { refreshedText } from "./refresh.js";
import { newPage, scaffold } from "./scaffold.js";
import { workflowFor } from "./workflow.js";

export interface InitResult {
  written: string[];
  /** A GitHub Actions workflow to copy. */
  workflow: string;
  /** What was chosen for the project, which its author should check. */
  notes: string[];
  warnings: string[];
}

const EXAMPLE = "src/example.ts";
/** How many of the best entries are tried for one that shows enough. */
const MOST_TRIED = 6;
const ENOUGH_CALLS = 5;
const WRITES = /^(POST|PUT|PATCH|DELETE|mutation) /;
/** Routes that only carry other requests, and so make poor examples. */
const TRANSPORT = /\*|\/(trpc|graphql|mcp|rpc|proxy)\b/;

/** Writes the config and a first page, where there are none. A project with no code gets an example to draw. */
export async function init(options: ProjectOptions = {}): Promise<InitResult> {
  const found = loadConfig(options.root ?? process.cwd());
  const git = new Git(found.root);
  const isNew = !fs.existsSync(path.join(found.root, CONFIG_FILE));
  const { config, notes } = isNew ? proposeConfig(found, git) : { config: found, notes: [] };
  const written: string[] = [];
  const create = (file: string, text: string): void => {
    if (!fs.existsSync(path.join(config.root, file)) && savePage(config.root, file, undefined, text))
      written.push(file);
  };
  await inProject({ ...options, config }, async ({ cache }) => {
    await cache.ask("annotations");
    const hasCode = cache.sourceFiles().some((file) => /(?<!\.d)\.[cm]?[jt]sx?$/.test(file));
    if (!hasCode) create(EXAMPLE, await scaffold(config, "example.ts.eta", {}));
  });
  const warnings = await inProject({ ...options, config }, async (context) => {
    const page = await firstPage(context);
    if (page) create(page.file, page.text);
    create(CONFIG_FILE, await scaffold(config, "seqdoc.yaml.eta", config));
    return [...(await context.cache.warnings()), ...(page?.warnings ?? [])];
  });
  const branch =
    remotesOf(git)
      .map(({ name }) => defaultBranch(git, name))
      .find(Boolean) ??
    defaultBranch(git) ??
    "main";
  return { written, workflow: await workflowFor(config, branch), notes, warnings };
}

/** Detects the settings to write in the config, so that they stay the same in a fork and in a copy with no `.git`. */
function proposeConfig(found: Config, git: Git): { config: Config; notes: string[] } {
  const { repository, source } = findRepository(found, git) ?? {};
  let site = "site";
  for (let tried = 1; !isFree({ ...found, site }); tried++) site = `seqdoc-site${tried > 1 ? `-${tried}` : ""}`;
  const notes = [
    repository
      ? `Set \`repository\` to ${repository}, from ${source}. Code links point there, so correct it if that is a fork.`
      : "Found no `repository` on GitHub, GitLab or Bitbucket, so links are relative and moved lines fail `check`. Set it in seqdoc.yaml.",
    ...(site === "site" ? [] : [`\`site\` is taken, so the site goes to \`${site}\`.`]),
  ];
  return {
    config: { ...found, repository, site, directory: found.directory ?? folderInRepository(found.root) },
    notes,
  };
}

function findRepository(config: Config, git: Git): { repository: string; source: string } | undefined {
  const folders = [...foldersUp(config.root)].filter((folder) => isInside(repositoryTop(config), folder));
  const inManifests = folders.map((folder) => {
    const relative = relativePath(config.root, folder);
    const { repository } = readManifest(config.root, relative);
    const url = typeof repository === "string" ? repository : repository?.url;
    return { url, source: path.posix.join(relative, "package.json") };
  });
  const inRemotes = remotesOf(git).map(({ name, url }) => ({ url, source: `the remote \`${name}\`` }));
  for (const { url, source } of [...inManifests, ...inRemotes]) {
    // Use the web address, since a remote's URL may hold a token.
    const repository = url && attempt(() => hostFor(url, undefined, source).web);
    if (typeof repository === "string" && repository) return { repository, source };
  }
  return undefined;
}

/** The remotes, with `upstream` first and then `origin`. In a fork, `upstream` is the project's home. */
function remotesOf(git: Git): { name: string; url: string }[] {
  const rank = ({ name }: { name: string }): number => ["origin", "upstream"].indexOf(name);
  return git.remotes().toSorted((a, b) => rank(b) - rank(a));
}

function isFree(config: Config): boolean {
  return !(attempt(() => claimSiteFolder(config)) instanceof SeqdocError);
}

function attempt<Result>(work: () => Result): Result | SeqdocError {
  try {
    return work();
  } catch (error) {
    return asRefusal(error);
  }
}

function asRefusal(error: unknown): SeqdocError {
  if (error instanceof SeqdocError) return error;
  throw error;
}

interface Draft {
  file: string;
  /** The page before its diagram is drawn. */
  text: string;
  /** Whether it is a request that is meant to change something. */
  mayWrite: boolean;
}

async function firstPage(context: Context): Promise<{ file: string; text: string; warnings: string[] } | undefined> {
  const { config, cache } = context;
  if ((await readPages(config, cache)).pages.some(({ regions }) => regions.length > 0)) return undefined;
  const drafts = await draftPages(context);
  const tried = [];
  for (const draft of drafts) {
    const page = await surveyText(config, cache, draft.file, draft.text).catch(asRefusal);
    const [diagram] = page instanceof SeqdocError ? [] : page.diagrams;
    const calls = diagram && "flow" in diagram ? allCalls(diagram.flow.steps).length : -1;
    const kinds = diagram && "flow" in diagram ? diagram.placed.map(({ kind }) => kind) : [];
    // Prefer an entry that has a guard and a write, since it makes the best example.
    const worth = calls < ENOUGH_CALLS ? 0 : 1 + Number(kinds.includes("write")) + Number(kinds.includes("guard"));
    tried.push({ draft, page, calls, worth });
    if (worth === 3 || (worth > 0 && !draft.mayWrite)) break;
  }
  const [best] = tried.toSorted((a, b) => b.worth - a.worth || (a.worth === 0 ? b.calls - a.calls : 0));
  if (!best)
    throw new SeqdocError(
      "Found no function that calls another, so there is nothing to draw. Run seqdoc in your project's root.",
    );
  const { draft, page } = best;
  const undrawn = ({ message }: SeqdocError) => ({ ...draft, warnings: [`The diagram is not drawn yet. ${message}`] });
  if (page instanceof SeqdocError) return undrawn(page);
  const text = await refreshedText(page, new Linker(config), false);
  const drawn = await surveyText(config, cache, draft.file, text);
  const leak = attempt(() => refuseLeaks({ config, pages: [drawn] }));
  return leak ? undrawn(leak) : { file: draft.file, text, warnings: [] };
}

/** A page for the first annotated flow, or else for each of the best entries. */
async function draftPages({ config, cache }: Context): Promise<Draft[]> {
  const [flow] = (await cache.ask("annotations")).flows;
  const suggestions = flow ? [] : await cache.ask("suggestions");
  const writing = suggestions.filter(({ label = "" }) => WRITES.test(label) && !TRANSPORT.test(label));
  const best = [...new Set([...writing.slice(0, MOST_TRIED), ...suggestions])].slice(0, MOST_TRIED + 1);
  const symbols = flow ? [flow.id] : best.map(({ symbol }) => symbol);
  return Promise.all(
    symbols.map(async (symbol) => {
      const name = symbol.replace(/^.*\.[cm]?[jt]sx?#/, "");
      const slug = name
        .replace(/(?<=[a-z])(?=[A-Z])|[^\p{L}\p{N}]+/gu, "-")
        .replace(/^-|-$/g, "")
        .toLowerCase();
      const description =
        flow?.description ??
        `This page follows [\`${name}\`](# "code:${symbol}") from start to end. Write your own account around the diagram.`;
      return {
        file: pageForFlow(config, flow?.id ?? slug),
        text: await newPage(config, symbol, flow?.title || name, description),
        mayWrite: writing.some((each) => each.symbol === symbol),
      };
    }),
  );
}
