// The files that seqdoc writes once and the author then owns.
import fs from "node:fs";
import path from "node:path";
import { shippedFile } from "../base/package.js";
import type { Config } from "../config/config.js";
import { escapeMarkdown } from "../pages/write.js";

/** Fills in a file of `templates/`, or the user's own of that name. */
export async function scaffold({ root, templates }: Config, name: string, data: object): Promise<string> {
  const { Eta } = await import("eta");
  const own = templates && path.resolve(root, templates, name);
  const template = fs.readFileSync(own && fs.existsSync(own) ? own : shippedFile(`templates/${name}`), "utf8");
  return new Eta({ autoEscape: false, autoTrim: false }).renderString(template, data);
}

export function newPage(config: Config, symbol: string, title: string, description: string): Promise<string> {
  return scaffold(config, "page.md.eta", { symbol, title: escapeMarkdown(title), description: asProse(description) });
}

/**
 * Escapes JSDoc for a page. It is already Markdown, but must not open a tag, a marker or a fence that would swallow the
 * diagram.
 */
function asProse(description: string): string {
  const linked = description.replace(/\{@link\w* ([^}]*)\}/g, "`$1`");
  const hasOpenFence = (linked.match(/^\s*(```|~~~)/gm)?.length ?? 0) % 2 === 1;
  const closed = hasOpenFence ? linked.replace(/^(\s*)(?=```|~~~)/gm, "$1\\") : linked;
  return closed.replace(/^```.*?^```|`[^`\n]*`|</gms, (part) => (part === "<" ? "\\<" : part));
}
