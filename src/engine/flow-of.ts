// From a symbol and a view to a flow.
import { SeqdocError } from "../base/error.js";
import type { View } from "../config/view.js";
import { draw } from "../diagram/draw.js";
import { sizeOf } from "../diagram/drawing.js";
import { toldIn } from "../diagram/told.js";
import { codeFor } from "../dispatch/symbols/entries.js";
import type { Traced } from "../flow/analysis.js";
import type { Code, Entry } from "../flow/code.js";
import { expandFlow } from "../flow/expand.js";
import { isStory } from "../flow/options.js";
import { explore } from "../flow/story/explore.js";
import type { Told } from "../flow/story/record.js";
import { tellStory } from "../flow/story/tell.js";
import { withoutFailures } from "../flow/success.js";
import type { Project } from "../project/project.js";

export function flowOf(project: Project, symbol: string, view: View, explain: boolean, told?: Told): Traced {
  const code = codeFor(project, view.given);
  const entry = code.entry(symbol);
  if ("problem" in entry) throw new SeqdocError(entry.problem);
  if (isStory(view)) return storyOf(code, entry, view, explain, told);
  const expanded = expandFlow(code, entry, view, { explain });
  const flow = view.errors === false ? withoutFailures(expanded.flow) : expanded.flow;
  return { ...expanded, flow, isCut: false, isOvergrown: false, omissions: [] };
}

function storyOf(code: Code, entry: Entry, view: View, explain: boolean, told: Told | undefined): Traced {
  const tell = (options: View, held?: Told): Traced =>
    tellStory(explore(code, entry, options, explain), options, {
      told: held,
      explain,
      sizeOf: (flow) => sizeOf(draw(flow)),
    });
  const { expand, ...plain } = view;
  // A call that is opened is looked into further, and what is found there must push out nothing else.
  return tell(view, told ?? (expand ? toldIn(draw(tell(plain).flow)) : undefined));
}
