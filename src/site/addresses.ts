// The addresses of code in the site.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { folderInRepository, hashOf, relativePath } from "../base/files.js";
import type { Cache } from "../engine/cache.js";
import type { Survey } from "../check/survey.js";
import { readManifest } from "../config/load.js";
import { linkedSites, type SitePage } from "./model.js";

/** @param output The file of the site that holds the link. */
export type AddressOf = (site: SourceLocation, output: string) => string;

export async function codeAddresses(survey: Survey, pages: SitePage[], cache: Cache): Promise<AddressOf> {
  const { config, linker } = survey;
  const folder = relativePath(config.root, path.resolve(config.root, config.site || "site"));
  const known = await absoluteAddresses(survey, pages, cache);
  return (site, output) =>
    known.get(site.file)?.[site.line] ?? linker.addressToday(site, path.posix.join(folder, output));
}

/** Comparing a file with the pin base takes a run of git, so the answers are kept. They are by file, then by line. */
async function absoluteAddresses(
  { config, linker }: Survey,
  pages: SitePage[],
  cache: Cache,
): Promise<Map<string, Record<number, string>>> {
  const known = new Map<string, Record<number, string>>();
  const base = linker.pinBase();
  if (!base) return known;
  const { root, repository, directory, linkTemplate, sources = [] } = config;
  const releases = sources.map(
    (source) => source.ref && readManifest(root, source.root ?? path.dirname(source.tsconfig!)),
  );
  const setting = hashOf(
    JSON.stringify([base, repository, directory, linkTemplate, sources, releases, folderInRepository(root)]),
  );
  const inIndex = pages.flatMap(({ flows }) =>
    flows.flatMap((flow) => (flow ? [flow.site, ...flow.steps.flatMap(({ declaration }) => declaration ?? [])] : [])),
  );
  for (const [file, sites] of groupBy([...pages.flatMap(linkedSites), ...inIndex], (site) => site.file)) {
    const lines = [...new Set(sites.map(({ line }) => line))];
    const input = [setting, hashOf(fs.readFileSync(path.resolve(root, file))), ...lines].join();
    const compute = (): Record<number, string> => {
      const addresses = lines.map((line) => [line, linker.addressToday({ file, line }, ".")] as const);
      return Object.fromEntries(addresses.filter(([, address]) => URL.canParse(address)));
    };
    known.set(file, await cache.derived(`site addresses ${file}`, input, compute));
  }
  return known;
}
