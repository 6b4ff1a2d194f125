import * as z from "zod";
import { librarySchema } from "./libraries.js";
import { hopSchema, list, text, viewSchema, words, wordsByKey } from "./view.js";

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
    base: list.describe("The branches that links are pinned on, by name or pattern. The nearest is taken."),
    pages: list.describe("Patterns of the Markdown pages."),
    newPages: text.describe("Where a page is created for an annotated flow."),
    site: z.union([text, z.literal(false)]).describe("The site's folder, or false for none."),
    excerpts: z.boolean().describe("Whether the site shows lines of source beside diagrams."),
    templates: text.describe("A folder whose files replace the site's templates of the same name."),
    browser: text.describe("The path of Chrome or Chromium, for PNG and PDF export."),
    sources: z.array(sourceSchema).describe("The code to read."),
    external: wordsByKey.describe("Names for lifelines that are not opened, by path pattern or package."),
    hops: z.array(hopSchema).describe("Which calls belong together in the project's own job system."),
    libraries: z.array(librarySchema).describe("Models of packages, or of the project's own code. They come first."),
    view: viewSchema.describe("Defaults for every diagram."),
    terms: wordsByKey.describe("wrong: right"),
  })
  .partial();

export type Source = z.output<typeof sourceSchema>;
export type Settings = z.output<typeof configSchema>;
