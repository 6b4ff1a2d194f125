// Every look that the compiler takes at the disk goes through here, so that a later run can tell, without the
// compiler, whether it would see the same.
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { decodeSource as decode, hashOf, relativePath, tooLarge } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import type { Config } from "../config/load.js";

const SOURCE_NAME = /\.[cm]?[jt]sx?$/;

export interface Listing {
  files: string[];
  directories: string[];
}

export function diskFor({ root, site }: Config): Disk {
  return new Disk(root, site ? [path.resolve(root, site)] : []);
}

/** The settings that answers about the code depend on. */
export function stampOf({ root, directory, sources, external, hops, site }: Config): string {
  return JSON.stringify([root, directory, sources, external, hops, site]);
}

export class Disk {
  /** A digest of each answer, by question. */
  readonly seen = new Map<string, string>();

  /** @param ignored Folders that seqdoc itself writes to. */
  constructor(
    readonly root: string,
    private readonly ignored: string[],
  ) {}

  read(file: string): string | undefined {
    const stats = statOf(file);
    if (stats && stats.size > LIMITS.sourceBytes) throw tooLarge(relativePath(this.root, file), LIMITS.sourceBytes);
    const bytes = stats?.isFile() ? fs.readFileSync(file) : undefined;
    this.seen.set(`read ${file}`, bytes ? hashOf(bytes) : "");
    return this.isReplaying ? undefined : bytes && decode(bytes);
  }

  isFile(file: string): boolean {
    return this.#note("isFile", file, statOf(file)?.isFile() ?? false);
  }

  isFolder(folder: string): boolean {
    // The cache may create this folder, which must not look like a change.
    if (path.resolve(folder) === path.join(this.root, "node_modules")) return true;
    return this.#note("isFolder", folder, statOf(folder)?.isDirectory() ?? false);
  }

  realPath(file: string): string {
    return this.#note("realPath", file, statOf(file) ? fs.realpathSync.native(file).replaceAll("\\", "/") : file);
  }

  /** The sources and folders in `folder`. */
  list(folder: string): Listing {
    const listing: Listing = { files: [], directories: [] };
    for (const entry of statOf(folder)?.isDirectory() ? fs.readdirSync(folder, { withFileTypes: true }) : []) {
      const full = path.resolve(folder, entry.name);
      if (entry.name.startsWith(".git") || entry.name === "node_modules" || this.ignored.includes(full)) continue;
      const stats = entry.isSymbolicLink() ? statOf(full) : entry;
      if (stats?.isDirectory()) listing.directories.push(entry.name);
      else if (stats && SOURCE_NAME.test(entry.name)) listing.files.push(entry.name);
    }
    return this.#note("list", folder, { files: listing.files.toSorted(), directories: listing.directories.toSorted() });
  }

  /** @param query `[folder, patterns]` as JSON. */
  glob(query: string): string[] {
    const [cwd, patterns] = JSON.parse(query) as [string, string[]];
    return this.#note("glob", query, globSync(patterns, { cwd, absolute: true, ignore: "**/node_modules" }).toSorted());
  }

  private isReplaying = false;

  /** Whether each question still has the answer that `seen` recorded. */
  agreesWith(seen: [string, string][]): boolean {
    const replay = new Disk(this.root, this.ignored);
    replay.isReplaying = true;
    return seen.every(([question, answer]) => {
      const method = question.slice(0, question.indexOf(" ")) as
        "read" | "isFile" | "isFolder" | "realPath" | "list" | "glob";
      const subject = question.slice(method.length + 1);
      replay[method](subject);
      const now = replay.seen.get(question)!;
      return (
        now === answer || (method === "list" && replay.#listsSameSources(subject, JSON.parse(answer), JSON.parse(now)))
      );
    });
  }

  /** A new folder with no sources in it, such as one for pages, changes nothing. */
  #listsSameSources(folder: string, before: Listing, now: Listing): boolean {
    const added = now.directories.filter((name) => !before.directories.includes(name));
    const sourcesIn = (name: string): string[] =>
      globSync("**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}", { cwd: path.join(folder, name), ignore: "**/node_modules" });
    return now.files.join("/") === before.files.join("/") && added.every((name) => sourcesIn(name).length === 0);
  }

  #note<Answer>(method: string, subject: string, answer: Answer): Answer {
    this.seen.set(`${method} ${subject}`, JSON.stringify(answer));
    return answer;
  }
}

/** A path through a file or a loop of links names nothing. */
function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
