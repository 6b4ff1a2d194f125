// Makes the flow for a symbol and a view.
import { SeqdocError } from "../base/error.js";
import type { View } from "../config/view.js";
import { draw } from "../diagram/draw.js";
import { sizeOf } from "../diagram/drawing.js";
import { storyRecordIn } from "../diagram/story-record.js";
import { codeFor } from "../dispatch/symbols/entries.js";
import type { Traced } from "../flow/analysis.js";
import type { Code, Entry } from "../flow/code.js";
import { expandFlow } from "../flow/expand.js";
import { isStory, type FlowOptions } from "../flow/options.js";
import { explore } from "../flow/story/explore.js";
import { parseRecord, type StoryRecord } from "../flow/story/record.js";
import { tellStory } from "../flow/story/tell.js";
import { withoutFailures } from "../flow/success.js";
import { parseMermaid } from "../formats/mermaid.js";
import type { Project } from "../project/project.js";

export function flowOf(project: Project, symbol: string, view: View, options: FlowOptions = {}): Traced {
  const code = codeFor(project, view.given);
  const entry = code.entry(symbol);
  if ("problem" in entry) throw new SeqdocError(entry.problem);
  const { shadow, route } = entry;
  if (isStory(view)) return { ...storyOf(code, entry, view, options), shadow, route };
  const expanded = expandFlow(code, entry, view, options);
  const flow = view.errors === false ? withoutFailures(expanded.flow) : expanded.flow;
  return { ...expanded, flow, isCut: false, isOvergrown: false, shadow, route };
}

function storyOf(code: Code, entry: Entry, view: View, options: FlowOptions): Traced {
  const { explain = false, held } = options;
  const tell = (shown: View, stored?: StoryRecord): Traced =>
    tellStory(explore(code, entry, shown, options, stored && parseRecord(stored.record)?.reached), shown, {
      stored,
      explain,
      sizeOf: (flow) => sizeOf(draw(flow)),
    });
  if (held === undefined) {
    // Opening or folding a call must change nothing else, so the story is first chosen without `expand` and `leaf`.
    const { expand, leaf, ...rest } = view;
    const standing = leaf?.filter((key) => !options.keys?.some((own) => own.option === "leaf" && own.key === key));
    const isPlain = !expand && standing?.length === leaf?.length;
    return tell(view, isPlain ? undefined : storyRecordIn(draw(tell({ ...rest, leaf: standing }).flow)));
  }
  return tell(view, storyRecordIn(parseMermaid(held)));
}
