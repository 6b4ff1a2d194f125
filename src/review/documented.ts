// How today's flows differ from the diagrams that the pages held at the merge base.
import picomatch from "picomatch";
import { groupBy } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { gitTop } from "../base/files.js";
import { Git } from "../base/git.js";
import { changesBesideArrows, compareWith } from "../check/diagrams.js";
import { drawRegion, type Drawn } from "../check/draw-region.js";
import { pageForFlow, type Survey } from "../check/survey.js";
import { drawChanges } from "../diagram/draw-changes.js";
import type { Cache } from "../engine/cache.js";
import { fitForMermaid, hasOldNotation, isSameDiagram } from "../formats/mermaid.js";
import type { Content, Region } from "../pages/page.js";
import { parsePage } from "../pages/parse.js";
import { fence, type Section } from "./comment.js";
import type { Base, Cause, Change } from "./model.js";
import { asMarkdown, code } from "./words.js";

export type FlowChange = Change & Section;

/** What happened to one flow, as sentences without their subject and as the body of its section. */
type FlowReport = Pick<FlowChange, "change" | "text" | "markdown" | "pictured">;

/** @param causes What the review already reports. */
export async function changedFlows(today: Survey, cache: Cache, base: Base, causes: Cause[]): Promise<FlowChange[]> {
  const { config } = today;
  const unclaimed = groupBy(regionsAt(today, base), ({ region }) => region.symbol);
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
  const changes: FlowChange[] = [];
  const add = ({ symbol, line }: Region, file: string, told: FlowReport): void => {
    const markdown = told.markdown && `### ${code(symbol)} in ${asMarkdown(file)}\n\n${told.markdown}`;
    changes.push({ kind: "diagram", ...told, entries: [{ symbol }], site: { file, line }, markdown });
  };
  for (const each of current) {
    const { page, diagram } = each;
    const content = earlier.get(each)?.content;
    // Draw a story from its earlier record, so that choosing it afresh does not count as a change.
    const drawn = content ? await drawRegion(config, cache, page, { ...diagram.region, content }) : diagram;
    const told: FlowReport | undefined =
      "problem" in drawn
        ? { change: "changed", text: drawn.problem, markdown: asMarkdown(drawn.problem) }
        : await describe(content, drawn, causesOf(causes, diagram.region.symbol, drawn));
    if (told) add(diagram.region, page.file, told);
  }
  for (const { file, region } of [...unclaimed.values()].flat())
    add(region, file, {
      change: "removed",
      text: "is no longer documented",
      markdown: "This flow is no longer documented.",
    });
  return changes;
}

/** The causes about the guards, writes and sends of a diagram's entry, each narrowed to that entry. */
function causesOf(causes: Cause[], symbol: string, { flow }: Drawn): Cause[] {
  return causes.flatMap((cause) => {
    const entry = cause.entries.find(
      (each) => each.symbol === symbol || (each.kind === "route" && each.label === flow.label),
    );
    const isTold = (cause.kind === "guard" || cause.kind === "effect") && cause.section !== "folded";
    return entry && isTold ? [{ ...cause, entries: [entry] }] : [];
  });
}

async function describe(content: Content | undefined, drawn: Drawn, causes: Cause[]): Promise<FlowReport | undefined> {
  const before = content?.mermaid;
  if (before === undefined) {
    const markdown = `This flow is newly documented.\n\n${fence(drawn.mermaid)}`;
    return { change: "added", text: "is newly documented", markdown };
  }
  const namesIn = (sentence: string): string[] => sentence.match(/`[^`]+`/g) ?? [];
  const named = new Set(causes.flatMap(({ text, words }) => namesIn(text ?? words[0])));
  const told = (sentences: string[], mermaid?: string): FlowReport => {
    const news = sentences.filter((words) => !named.has(namesIn(words)[0]!));
    const list = news.map((words) => `- It ${asMarkdown(words)}.`).join("\n");
    const markdown = [list, mermaid && fence(mermaid)].filter(Boolean).join("\n\n");
    return {
      change: "changed",
      text: sentences.join("; "),
      markdown,
      pictured: mermaid ? causes[0]?.entries[0] : undefined,
    };
  };
  const beside = changesBesideArrows(content!, drawn).map(({ words }) => words);
  if (isSameDiagram(before, drawn.mermaid)) return beside.length > 0 ? told(beside) : undefined;
  if (hasOldNotation(before))
    return told(["was drawn by an earlier seqdoc, so only today's flow is shown"], drawn.mermaid);
  const comparison = await compareWith(before, drawn);
  const sentences = [...beside, ...comparison.sentences.map(({ words }) => words)];
  const { mermaid } = fitForMermaid(drawChanges(comparison.before, drawn.drawing, comparison, drawn.flow.owner));
  return told(sentences.length > 0 ? sentences : ["has other lifelines or boxes"], mermaid);
}

function regionsAt(
  { config, linker: { git }, annotations, pages }: Survey,
  { commit, folder }: Base,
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
  const files = folder === undefined ? git.files(commit) : new Git(gitTop(config.root)!).files(`${commit}:${folder}`);
  return files
    .filter((file) => (isPage(file) || today.has(file)) && /\.(mdx?|markdown)$/i.test(file))
    .flatMap((file) => {
      const text = git.show(commit, (folder ?? "./") + file) ?? "";
      try {
        return /seqdoc/i.test(text) ? parsePage(file, text).regions.map((region) => ({ file, region })) : [];
      } catch (error) {
        // Ignore a page that was broken at the merge base, since this change did not break it.
        if (error instanceof SeqdocError) return [];
        throw error;
      }
    });
}
