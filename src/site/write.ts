import type { Cache } from "../cache/cache.js";
import type { Survey } from "../check/survey.js";

export async function writeSite(_survey: Survey, _cache: Cache): Promise<string[]> {
  return [];
}
