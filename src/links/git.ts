import { spawnSync } from "node:child_process";
import { remember } from "../base/collections.js";
import { decodeSource } from "../base/files.js";

/** Read-only questions to git. Each gives nothing if git, the repository or the object is missing. */
export class Git {
  readonly #answers = new Map<string, string | undefined>();

  constructor(private readonly folder: string) {}

  #run(...args: string[]): string | undefined {
    return remember(this.#answers, args.join("\0"), () => {
      const { status, stdout } = spawnSync("git", args, {
        cwd: this.folder,
        maxBuffer: 2 ** 28,
        stdio: ["ignore", "pipe", "ignore"],
      });
      return status === 0 ? decodeSource(stdout) : undefined;
    });
  }

  /** The hash that a user's name for a commit stands for. The other methods take only such hashes. */
  commit(name: string): string | undefined {
    return name.includes("\0")
      ? undefined
      : this.#run("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`)?.trim();
  }

  mergeBase(a: string, b: string): string | undefined {
    return this.#run("merge-base", a, b)?.trim();
  }

  /** @param path From the repository's top, or with `./`, from this folder. */
  show(commit: string, path: string): string | undefined {
    return path.includes("\0") ? undefined : this.#run("cat-file", "blob", `${commit}:${path}`);
  }

  /** The files under this folder at a commit. */
  files(commit: string): string[] {
    return this.#run("ls-tree", "-r", "-z", "--name-only", commit)?.split("\0").filter(Boolean) ?? [];
  }

  /** The path at `to` of the file that had `path` at `from`. */
  renamed(from: string, to: string, path: string): string {
    const fields =
      this.#run("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", from, to)?.split("\0") ?? [];
    const index = fields.findIndex((field, at) => at % 3 === 1 && field === path);
    return index < 0 ? path : fields[index + 1]!;
  }

  remotes(): { name: string; url: string }[] {
    const lines = this.#run("config", "--get-regexp", String.raw`^remote\..*\.url$`) ?? "";
    return [...lines.matchAll(/^remote\.(.+?)\.url (.*)$/gm)].map(([, name, url]) => ({ name: name!, url: url! }));
  }

  isShallow(): boolean {
    return this.#run("rev-parse", "--is-shallow-repository")?.trim() !== "false";
  }
}
