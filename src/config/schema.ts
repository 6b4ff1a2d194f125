import * as z from "zod";

const text = z.string().min(1);
/** YAML reads `404` or `true` as other types; where words are meant, they are words. */
const words = z.union([text, z.number().transform(String), z.boolean().transform(String)]);
const list = z.union([z.array(text), text.transform((one) => [one])]);
const wordsByKey = z.record(z.string(), words);

export const viewSchema = z
  .strictObject({
    depth: z.int().min(1, "expected 1 or more").describe("Levels of calls shown. At 1, only the entry's own calls."),
    detail: z.enum(["all", "main", "annotated"]).describe("Which calls are shown."),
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

const linkTemplate = text
  .regex(/^https?:\/\/.*\{ref\}/, "expected an http(s) address with {ref}")
  .includes("{path}")
  .describe("The address of a line on another host, with {ref}, {path} and {line}.");

const sourceSchema = z
  .strictObject({
    tsconfig: text.describe("A tsconfig.json whose files and references are read."),
    root: text.describe("A folder of sources."),
    include: list.describe("Patterns under root."),
    exclude: list.describe("Patterns under root to leave out."),
    repository: text.describe("The repository that this tree is a copy of."),
    linkTemplate,
    ref: words.describe("The tag or commit that this tree is a copy of. {version} comes from its package.json."),
  })
  .partial()
  .refine((source) => source.tsconfig ?? source.root, "a source needs `tsconfig` or `root`");

export const configSchema = z
  .strictObject({
    title: words.describe("The site's title."),
    repository: text.describe('Where links point. Default: "repository" in package.json.'),
    directory: z.string().describe("The project's folder within its repository."),
    linkTemplate,
    base: text.describe("The branch that links are pinned on."),
    pages: list.describe("Patterns of the Markdown pages."),
    newPages: text.describe("Where a page is created for an annotated flow."),
    site: z.union([text, z.literal(false)]).describe("The site's folder, or false for none."),
    excerpts: z.boolean().describe("Whether the site shows lines of source beside diagrams."),
    templates: text.describe("A folder whose files replace the site's templates of the same name."),
    browser: text.describe("The path of Chrome or Chromium, for PNG and PDF export."),
    sources: z.array(sourceSchema).describe("The code to read."),
    external: wordsByKey.describe("Names for lifelines that are not opened, by path pattern or package."),
    view: viewSchema.describe("Defaults for every diagram."),
    terms: wordsByKey.describe("wrong: right"),
  })
  .partial();

export type View = z.output<typeof viewSchema>;
export type Source = z.output<typeof sourceSchema>;
export type Settings = z.output<typeof configSchema>;
