import type { Nodes, Root } from "mdast";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { admonitionSyntax, admonitionTree } from "./admonitions.js";
import type { Span } from "./page.js";
import { parseInPieces } from "./pieces.js";

const common = unified().use(remarkParse).use(remarkGfm).use(remarkFrontmatter, ["yaml", "toml"]);
const markdown = common()
  .data("micromarkExtensions", [admonitionSyntax])
  .data("fromMarkdownExtensions", [admonitionTree]);
// In MDX, indentation is not code and a tag does not swallow the lines after it.
const mdx = common().data("micromarkExtensions", [{ disable: { null: ["codeIndented", "htmlFlow"] } }]);

/** The parser does not count a byte-order mark, so `text` must have none. */
export function parseMarkdown(text: string, isMdx: boolean, file?: string): Root {
  return parseInPieces(text, (piece) => (isMdx ? mdx : markdown).parse(piece), file);
}

export function spanOf({ position }: Nodes): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}
