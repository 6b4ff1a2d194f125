// Checks the links into the repository that the author wrote by hand.
import { uniqueBy } from "../base/collections.js";
import type { Linker } from "../links/linker.js";
import { missingFile, problemWith, readPermalink } from "../links/permalinks.js";
import type { Page } from "../pages/page.js";
import { broken, type Finding } from "./finding.js";

export function stalePermalinks(linker: Linker, { file, addresses, relativeLinks }: Page): Finding[] {
  const found = (line: number, problem: string): Finding =>
    broken("permalink", { file, line }, `This link ${problem}. Reread the text around it, and link today's code.`);
  return [
    ...uniqueBy(addresses, ({ url, line }) => `${line} ${url}`).flatMap(({ url, line }) => {
      const link = readPermalink(linker, url);
      const problem = link && problemWith(linker, link, { file, line });
      return problem ? [found(line, problem)] : [];
    }),
    ...relativeLinks.flatMap(({ url, line }) => {
      const missing = missingFile(linker, file, url);
      return missing ? [found(line, `points at ${missing}, which is gone`)] : [];
    }),
  ];
}
