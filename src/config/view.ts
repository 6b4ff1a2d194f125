import * as z from "zod";

export const text = z.string().min(1);
/** Accepts a number or a boolean as text, since YAML reads `404` and `true` as other types. */
export const words = z.union([text, z.number().transform(String), z.boolean().transform(String)]);
export const list = z.union([z.array(text), text.transform((one) => [one])]);
export const wordsByKey = z.record(z.string(), words);

export const viewSchema = z
  .strictObject({
    depth: z.int().min(1, "expected 1 or more").describe("Levels of calls shown. At 1, only the entry's own calls."),
    detail: z.enum(["story", "all", "main", "annotated"]).describe("Which calls are shown."),
    budget: z
      .int()
      .min(1, "expected 1 or more")
      .describe("The most messages of a story. Its lifelines and boxes follow."),
    given: z
      .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
      .describe("Values for parameters or conditions, by their source."),
    errors: z.boolean().describe("With false, only the path that succeeds."),
    hide: list.describe("Calls to leave out, by name, class, package or path."),
    leaf: list.describe("Calls to draw without their inside."),
    expand: list.describe("Calls to open past the depth."),
    to: text.describe("Show only the paths that lead to this callee."),
    participants: z
      .array(z.union([text, z.strictObject({ label: words, of: list.optional() })]))
      .describe("The order and labels of lifelines, and what merges into one."),
    labels: wordsByKey.describe("Words for a call, by callee."),
    replies: wordsByKey.describe("The answer to a call, by callee."),
    notes: wordsByKey.describe("A note after a call, by callee."),
    when: wordsByKey.describe("Words for a condition, by its source."),
    bind: z.record(z.string(), text).describe("The implementation meant, by declared type."),
    calls: z.record(z.string(), text).describe("A hop that the code cannot show, drawn after that call."),
    choice: list.describe("A chain of these calls is one choice among its callbacks."),
    actor: words.describe("Who sends the first message."),
    steps: z.enum(["folded", "open", "none"]).describe("How a page shows the list of steps."),
  })
  .partial();

/** Calls that belong together in a project's own job system. */
export const hopSchema = z.strictObject({
  send: text.describe("The function that is given a constant key."),
  receive: text.describe("The function whose object, call or decorator holds the same key."),
});

/** Which entries a map, or a list of entries or systems, is about. */
export const filterSchema = z
  .strictObject({
    match: list.describe("Part of an entry's label, in any letter case, or a glob for one. Of several, any may fit."),
    with: list.describe("What an entry must do or reach: `write pages`, a system, a guard or a function."),
    without: list.describe("What an entry must not do or reach. For a guard, that it cannot stop the entry."),
  })
  .partial();

export type Filter = z.output<typeof filterSchema>;
export type View = z.output<typeof viewSchema>;
