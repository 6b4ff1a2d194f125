// From a symbol and a view to a flow.
import { SeqdocError } from "../base/error.js";
import type { View } from "../config/view.js";
import { draw } from "../diagram/draw.js";
import { sizeOf } from "../diagram/drawing.js";
import { codeFor } from "../dispatch/symbols/entries.js";
import type { Traced } from "../flow/analysis.js";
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
  if (isStory(view))
    return tellStory(explore(code, entry, view, explain), view, {
      told,
      explain,
      sizeOf: (flow) => sizeOf(draw(flow)),
    });
  const expanded = expandFlow(code, entry, view, { explain });
  const flow = view.errors === false ? withoutFailures(expanded.flow) : expanded.flow;
  return { ...expanded, flow, isCut: false, isOvergrown: false, omissions: [] };
}
