// Refuses pages that would make another tool publish source files.
import path from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { SeqdocError } from "../base/error.js";
import { isInside } from "../base/files.js";
import type { Survey } from "../check/survey.js";
import type { Page } from "../pages/page.js";

/**
 * Throws if Docusaurus would publish source files. It copies every file that a page links by a relative address into
 * its site.
 */
export function refuseLeaks({ config, pages }: Pick<Survey, "config" | "pages">): void {
  if (config.repository) return;
  const linking = pages.map(({ page }) => page).filter(linksRelatively);
  if (linking.length === 0) return;
  const folders = new Set(linking.flatMap(({ file }) => foldersOf(file)));
  const names = ["*/", ...folders].map((folder) => `${folder}docusaurus.config.*`);
  for (const found of globSync(names, { cwd: config.root, ignore: "node_modules" })) {
    const site = path.posix.dirname(found);
    // A site in `website` often reads `../docs`.
    const page = linking.find(({ file }) => isInside(site, file) || file.startsWith("docs/"));
    if (!page) continue;
    const reason = `With no \`repository\`, this page would link source files by relative paths, and Docusaurus (${found}) copies such files into its public site. Set \`repository\` in seqdoc.yaml.`;
    throw new SeqdocError(reason, { file: page.file });
  }
}

function linksRelatively({ links, regions, listings }: Page): boolean {
  const rows = listings.flatMap(({ content }) => content?.sections.flatMap((section) => section.rows) ?? []);
  const written = [...links, ...rows, ...regions.flatMap(({ content }) => content?.steps ?? [])];
  return written.some(({ url }) => url !== undefined && url !== "#" && !URL.canParse(url));
}

/** The folders above a file, as glob patterns that end in `/`. */
function foldersOf(file: string): string[] {
  const names = file.split("/").slice(0, -1);
  return ["", ...names.map((_name, index) => `${escapePath(names.slice(0, index + 1).join("/"))}/`)];
}
