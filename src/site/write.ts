import path from "node:path";
import type { Cache } from "../cache/cache.js";
import type { Survey } from "../check/survey.js";
import { syncFolder } from "./folder.js";

/** Writes the site into the folder that `claimSiteFolder` allowed. Gives its warnings. */
export async function writeSite(survey: Survey, cache: Cache): Promise<string[]> {
  const { renderSite } = await import("./render.js");
  const { files, warnings } = await renderSite(survey, cache);
  await syncFolder(path.resolve(survey.config.root, survey.config.site || ""), files);
  return warnings;
}
