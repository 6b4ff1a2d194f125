import { spawnSync } from "node:child_process";
import { remember } from "./collections.js";
import { SeqdocError } from "./error.js";
import { decodeSource, gitTop, splitLines } from "./files.js";
import { oneLine } from "./words.js";

interface Answer {
  /** Absent if git failed. */
  output?: string;
  reason: string;
}

/** Read-only git queries. Each returns an empty result if git, the repository or the object is missing. */
export class Git {
  readonly #answers = new Map<string, Answer>();
  readonly #env = { ...process.env };

  constructor(
    private readonly folder: string,
    { isSubmodule = false } = {},
  ) {
    // git sets these variables for a hook. They would make it treat any folder as the root of that repository.
    if (gitTop(folder)) for (const name of ["GIT_DIR", "GIT_WORK_TREE"]) delete this.#env[name];
    if (isSubmodule) delete this.#env.GIT_INDEX_FILE;
  }

  #ask(args: string[], input?: string): Answer {
    return remember(this.#answers, JSON.stringify([args, input]), () => {
      if (args.some((each) => each.includes("\0"))) return { reason: "" };
      const options = { cwd: this.folder, env: this.#env, input, maxBuffer: 2 ** 28 };
      const { status, stdout, stderr, error } = spawnSync("git", args, options);
      const reason = status === null ? `it could not be run (${error?.message})` : stderr.toString();
      return { output: status === 0 ? decodeSource(stdout) : undefined, reason };
    });
  }

  #run(...args: string[]): string | undefined {
    return this.#ask(args).output;
  }

  #list(args: string[], input?: string): string[] {
    return this.#ask(args, input).output?.split("\0").filter(Boolean) ?? [];
  }

  /** Why git fails here, as a sentence that quotes its error. It is undefined if git works. */
  problem(): string | undefined {
    const { output, reason } = this.#ask(["rev-parse", "--git-dir"]);
    const words = splitLines(reason.replace(/^fatal: /, "")).map((line) => line.trim());
    return output === undefined ? `git failed: ${words.filter(Boolean).join("; ")}` : undefined;
  }

  /** Resolves a user's name for a commit to its hash. The other methods take only such hashes. */
  commit(name: string): string | undefined {
    return this.#run("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`)?.trim();
  }

  /** The merge base of `name` and the current checkout. It throws with advice if there is none. */
  requireMergeBase(name: string): string {
    const commit = this.commit(name);
    if (!commit) {
      const advice = name.includes("..")
        ? "Give one ref, not a range: the working tree is compared with its merge base."
        : this.isShallow()
          ? "This clone is shallow. Fetch that ref and its history, or check out with `fetch-depth: 0`."
          : "Correct the name, or fetch it.";
      throw new SeqdocError(this.problem() ?? `git knows no commit \`${name}\` here. ${advice}`);
    }
    // During a merge, the working tree holds the other side's work too.
    const heads = ["HEAD", "MERGE_HEAD"].flatMap((head) => this.commit(head) ?? []);
    const base = this.mergeBase(commit, ...heads);
    if (base) return base;
    throw new SeqdocError(
      this.isShallow()
        ? `This clone is shallow, and lacks the merge base of \`${name}\` and HEAD. Run \`git fetch --unshallow\`, or check out with \`fetch-depth: 0\`.`
        : `\`${name}\` and HEAD have no commit in common, so there is no merge base to compare with.`,
    );
  }

  mergeBase(...commits: string[]): string | undefined {
    return this.#run("merge-base", ...commits)?.trim();
  }

  /**
   * The text of a file at a commit.
   * @param path Relative to the repository's root, or to this folder if it starts with `./`.
   */
  show(commit: string, path: string): string | undefined {
    return this.#run("cat-file", "blob", `${commit}:${path}`);
  }

  /** The files under this folder at a commit. */
  files(commit: string): string[] {
    return this.#list(["ls-tree", "-r", "-z", "--name-only", commit]);
  }

  /** The files among `files` that git ignores, including by private rules. A tracked file is never ignored. */
  ignored(files: string[]): string[] {
    return this.#list(["check-ignore", "-z", "--stdin"], files.join("\0"));
  }

  /** The files among `files` that are modified or untracked, except ignored ones. */
  unstaged(files: string[]): string[] {
    const options = ["-z", "--modified", "--others", "--exclude-standard", "--deduplicate"];
    return files.length > 0 ? this.#list(["--literal-pathspecs", "ls-files", ...options, "--", ...files]) : [];
  }

  /** Whether a commit has a file or a folder. */
  has(commit: string, path: string): boolean {
    return this.#run("cat-file", "-e", `${commit}:${path}`) !== undefined;
  }

  /** The files that were renamed or deleted between a commit and a later one, or else the working tree. */
  changes(from: string, to?: string): { renamed: Map<string, string>; deleted: string[] } {
    const options = ["-z", "-M", "--diff-filter=RD", "--name-status"];
    const fields = this.#list(to ? ["diff-tree", "-r", ...options, from, to] : ["diff-index", ...options, from]);
    const changes = { renamed: new Map<string, string>(), deleted: [] as string[] };
    for (let at = 0; at < fields.length; at += fields[at] === "D" ? 2 : 3) {
      if (fields[at] === "D") changes.deleted.push(fields[at + 1]!);
      else changes.renamed.set(fields[at + 1]!, fields[at + 2]!);
    }
    return changes;
  }

  /**
   * The files that may differ between a commit and the working tree, each with its blob at that commit. This folder
   * must be the repository's top. It reads no blob, and does not refresh the index.
   */
  blobsChangedSince(commit: string): Map<string, string | null> {
    const list = (...args: string[]): string[] => {
      const { output, reason } = this.#ask(args);
      if (output !== undefined) return this.#list(args);
      throw new SeqdocError(
        `git cannot list the files of the merge base: ${oneLine(reason)} Run \`git fetch --refetch\`.`,
      );
    };
    const staged = list("diff-index", "-z", "--cached", "--no-renames", "--name-only", commit);
    const unstaged = list("ls-files", "-z", "--modified", "--others", "--exclude-standard");
    const entries = new Map(
      list("ls-tree", "-r", "-z", commit).map((line) => {
        const [, mode, blob, file] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line)!;
        return [file!, { isFile: mode!.startsWith("100"), blob: blob! }];
      }),
    );
    // Links, submodules and nested checkouts are left out, so today's versions are used.
    const isFile = (file: string): boolean => entries.get(file)?.isFile ?? !file.endsWith("/");
    const files = [...staged, ...unstaged].filter(isFile).sort();
    return new Map(files.map((file) => [file, entries.get(file)?.blob ?? null]));
  }

  blob(id: string): string | undefined {
    return this.#run("cat-file", "blob", id);
  }

  /** The commit that the index holds for a submodule, or the blob for a file. */
  recorded(path: string): string | undefined {
    return this.#run("rev-parse", "--verify", "--quiet", `:0:${path}`)?.trim();
  }

  /** The full names of local and remote branches, each with its target if it is a symbolic ref. */
  branches(): Map<string, string | undefined> {
    const lines = this.#run("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes") ?? "";
    return new Map([...lines.matchAll(/^(\S+) (\S+)?/gm)].map(([, name, target]) => [name!, target]));
  }

  /** The full name of a ref. It is empty for a commit's name that is not a ref. */
  fullName(name: string): string | undefined {
    return this.#run("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name)?.trim();
  }

  /** The branch that is checked out and the one that it tracks, without a remote. */
  currentBranches(): string[] {
    return ["HEAD", "@{upstream}"].flatMap((name) => shortName(this.fullName(name) ?? "") ?? []);
  }

  commitsSince(commit: string): number {
    return Number(this.#run("rev-list", "--count", `${commit}..HEAD`));
  }

  remotes(): { name: string; url: string }[] {
    const lines = this.#run("config", "--get-regexp", String.raw`^remote\..*\.url$`) ?? "";
    return [...lines.matchAll(/^remote\.(.+?)\.url (.*)$/gm)].map(([, name, url]) => ({ name: name!, url: url! }));
  }

  isShallow(): boolean {
    return this.#run("rev-parse", "--is-shallow-repository")?.trim() !== "false";
  }
}

/** The name of a branch on its host. */
export function shortName(ref: string): string | undefined {
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref)?.[1];
}
