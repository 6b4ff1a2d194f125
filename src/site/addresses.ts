// The addresses of code in the site.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { folderInRepository, hashOf } from "../base/files.js";
import type { Cache } from "../engine/cache.js";
import type { Survey } from "../check/survey.js";
import { readManifest } from "../config/config.js";
import type { Linker } from "../links/linker.js";
import { repositoryTop } from "../project/ignored.js";
import { isWebAddress } from "./names.js";

/** The web address of a line, if its repository is known. A relative link would be dead wherever the site is hosted. */
export type AddressOf = (site: SourceLocation) => string | undefined;

export async function codeAddresses(survey: Survey, sites: SourceLocation[], cache: Cache): Promise<AddressOf> {
  const known = await pinnedAddresses(survey, sites, cache);
  return (site) => known.get(site.file)?.[site.line] ?? addressOf(survey.linker, site);
}

function addressOf(linker: Linker, site: SourceLocation): string | undefined {
  const address = linker.addressToday(site, ".");
  return isWebAddress(address) ? address : undefined;
}

/**
 * The pinned addresses, by file and then by line. They are cached, since comparing a file with the pin base runs git.
 */
async function pinnedAddresses(
  { config, linker }: Survey,
  linked: SourceLocation[],
  cache: Cache,
): Promise<Map<string, Record<number, string | undefined>>> {
  const known = new Map<string, Record<number, string | undefined>>();
  const base = linker.checkout.pinBase();
  if (!base) return known;
  const { root, repository, directory, linkTemplate, sources = [] } = config;
  const releases = sources.map(
    (source) => source.ref && readManifest(root, source.root ?? path.dirname(source.tsconfig!)),
  );
  // A submodule's links follow the commit that HEAD records for it.
  const head = fs.existsSync(path.join(repositoryTop(config), ".gitmodules")) && linker.git.commit("HEAD");
  const setting = hashOf(
    JSON.stringify([base, head, repository, directory, linkTemplate, sources, releases, folderInRepository(root)]),
  );
  for (const [file, sites] of groupBy(linked, (site) => site.file)) {
    const lines = [...new Set(sites.map(({ line }) => line))];
    const input = [
      setting,
      linker.hasAddress(file),
      hashOf(fs.readFileSync(path.resolve(root, file))),
      ...lines,
    ].join();
    const compute = (): Record<number, string | undefined> =>
      Object.fromEntries(lines.map((line) => [line, addressOf(linker, { file, line })]));
    known.set(file, await cache.derived(`site addresses ${file}`, input, compute));
  }
  return known;
}
