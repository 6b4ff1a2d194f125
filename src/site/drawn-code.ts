// Guesses which flows an edit has changed, so that `serve` can refresh those first.
import fs from "node:fs";
import path from "node:path";
import { groupBy, remember } from "../base/collections.js";
import { decodeSource } from "../base/files.js";
import { allCalls, type Flow } from "../flow/model.js";

/** How many lines before and after a drawn call are compared. */
const MARGIN = 15;

/**
 * Snapshots the code around the flows' calls. Returns a test of whether a flow's code is unchanged, even if it has
 * moved in its file.
 */
export function noteDrawnCode(root: string, flows: Flow[]): (flow: Flow) => boolean {
  const textOf = (file: string): string => {
    const native = path.resolve(root, file);
    return fs.existsSync(native) ? decodeSource(fs.readFileSync(native)) : "";
  };
  const nameOf = ({ site, entry }: Flow): string => `${site.file}#${entry}`;
  const lines = new Map<string, string[]>();
  const passagesOf = (flow: Flow): { file: string; text: string }[] =>
    [flow.site, ...allCalls(flow.steps).flatMap(({ site, declaration }) => [site, declaration ?? site])].map(
      ({ file, line }) => ({
        file,
        text: remember(lines, file, () => textOf(file).split("\n"))
          .slice(Math.max(0, line - 1 - MARGIN), line + MARGIN)
          .join("\n"),
      }),
    );
  const passages = new Map(
    [...groupBy(flows, nameOf)].map(([name, views]) => [name, groupBy(views.flatMap(passagesOf), ({ file }) => file)]),
  );
  return (flow) =>
    passages.has(nameOf(flow)) &&
    [...passages.get(nameOf(flow))!].every(([file, some]) => {
      const now = textOf(file);
      return some.every(({ text }) => now.includes(text));
    });
}
