import picomatch from "picomatch";
import { groupBy } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { Git } from "../base/git.js";
import { changesBesideArrows, compareWith } from "../check/diagrams.js";
import { drawRegion, type Drawn } from "../check/draw-region.js";
import { pageForFlow, survey, type Survey } from "../check/survey.js";
import { drawChanges } from "../diagram/draw-changes.js";
import { fitForMermaid, hasOldNotation, isSameDiagram } from "../formats/mermaid.js";
import type { Content, Region } from "../pages/page.js";
import { parsePage } from "../pages/parse.js";
import { escapeMarkdown } from "../pages/write.js";
import { inProject, type ProjectOptions } from "./context.js";

export interface DiffResult {
  markdown: string;
  /** How many flows were changed, added or removed. */
  changed: number;
}

/** How today's flows differ from the diagrams that the pages held at the merge base of a git ref. */
export function diff(ref: string, options: ProjectOptions = {}): Promise<DiffResult> {
  return inProject(options, async ({ config, cache, onProgress }) => {
    const commit = new Git(config.root).requireMergeBase(ref);
    const today = await survey(config, cache, onProgress);
    const unclaimed = groupBy(regionsAt(today, commit), ({ region }) => region.symbol);
    const current = today.pages.flatMap(({ page, diagrams }) => diagrams.map((diagram) => ({ page, diagram })));
    // A region is first matched on its own page, and only then looked for on others, in case it moved.
    const earlier = new Map<unknown, Region>();
    for (const isSamePage of [true, false]) {
      for (const each of current.filter((entry) => !earlier.has(entry))) {
        const candidates = unclaimed.get(each.diagram.region.symbol) ?? [];
        const at = candidates.findIndex(({ file }) => !isSamePage || file === each.page.file);
        if (at >= 0) earlier.set(each, candidates.splice(at, 1)[0]!.region);
      }
    }
    const sections: string[] = [];
    for (const each of current) {
      const { page, diagram } = each;
      const content = earlier.get(each)?.content;
      // A story is told as it was chosen then, so that choosing it afresh is no change.
      const drawn = content ? await drawRegion(config, cache, page, { ...diagram.region, content }) : diagram;
      const body = "problem" in drawn ? asMarkdown(drawn.problem) : await describe(content, drawn);
      if (body) sections.push(`${heading(diagram.region.symbol, page.file)}\n\n${body}`);
    }
    for (const { file, region } of [...unclaimed.values()].flat())
      sections.push(`${heading(region.symbol, file)}\n\nThis flow is no longer documented.`);
    const since = `since ${escapeMarkdown(ref)}`;
    const markdown =
      sections.length > 0
        ? [`## Flows changed ${since}`, ...sections].join("\n\n")
        : `No documented flow has changed ${since}.`;
    return { markdown, changed: sections.length };
  });
}

async function describe(content: Content | undefined, drawn: Drawn): Promise<string | undefined> {
  const before = content?.mermaid;
  if (before === undefined) return `This flow is newly documented.\n\n${fence(drawn.mermaid)}`;
  const list = (sentences: string[]): string => sentences.map((words) => `- It ${asMarkdown(words)}.`).join("\n");
  const beside = changesBesideArrows(content!, drawn).map(({ words }) => words);
  if (isSameDiagram(before, drawn.mermaid)) return list(beside) || undefined;
  if (hasOldNotation(before))
    return `It was drawn by an earlier seqdoc, so only today's flow is shown.\n\n${fence(drawn.mermaid)}`;
  const comparison = await compareWith(before, drawn);
  const changes = list([...beside, ...comparison.sentences.map(({ words }) => words)]);
  const { mermaid } = fitForMermaid(drawChanges(comparison.before, drawn.drawing, comparison, drawn.flow.owner));
  return `${changes || "- Its lifelines or boxes changed."}\n\n${fence(mermaid)}`;
}

function regionsAt(
  { config, linker: { git }, annotations, pages }: Survey,
  commit: string,
): { file: string; region: Region }[] {
  const patterns = config.pages.map((pattern) => pattern.replace(/^(!?)\.\//, "$1"));
  const wanted = patterns
    .filter((pattern) => !pattern.startsWith("!"))
    .flatMap((pattern) => [pattern, `${pattern}/**`]);
  const ignore = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const isPage = picomatch([...wanted, ...annotations.flows.map(({ id }) => pageForFlow(config, id))], {
    ignore,
    nocase: true,
  });
  const today = new Set(pages.map(({ page }) => page.file));
  return git
    .files(commit)
    .filter((file) => (isPage(file) || today.has(file)) && /\.(mdx?|markdown)$/i.test(file))
    .flatMap((file) => {
      const text = git.show(commit, `./${file}`) ?? "";
      try {
        return /seqdoc/i.test(text) ? parsePage(file, text).regions.map((region) => ({ file, region })) : [];
      } catch (error) {
        // A page that was broken then is no fault of today's change.
        if (error instanceof SeqdocError) return [];
        throw error;
      }
    });
}

function heading(symbol: string, file: string): string {
  return `### \`${symbol.replaceAll("`", "'")}\` in ${escapeMarkdown(file)}`;
}

/** Names are already between backticks. What lies outside them may hold a lifeline's label. */
function asMarkdown(sentence: string): string {
  return sentence.replace(/(`[^`]*`)|[^`\s]+|`/g, (part, code) => code ?? escapeMarkdown(part));
}

function fence(mermaid: string): string {
  return `\`\`\`mermaid\n${mermaid}\n\`\`\``;
}
