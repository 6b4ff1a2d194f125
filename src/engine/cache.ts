// Keeps answers between runs. An answer about the code is used only while every file that the compiler looked at,
// or looked for, is as it was.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { once } from "../base/collections.js";
import { hashOf } from "../base/files.js";
import { VERSION } from "../base/package.js";
import type { Config } from "../config/load.js";
import type { Analysis } from "../flow/analysis.js";
import { diskFor, stampOf } from "../project/disk.js";
import type { AnalysisClient } from "./client.js";

interface Stored {
  stamp: string;
  seen: [string, string][];
  answers: Record<string, unknown>;
  derived: Record<string, { input: string; value: unknown }>;
}

export interface CacheOptions {
  isEnabled: boolean;
  onProgress?(doing: string): void;
  /** Default: the compiler runs on this thread. */
  openClient?(config: Config, mayReuse: boolean): AnalysisClient;
}

export class Cache {
  readonly #file: string | undefined;
  readonly #stored: Stored;
  readonly #seen = new Map<string, string>();
  #isDirty = false;
  /** Set if a file changed while this run was at work, which leaves answers of two states side by side. */
  #isMixed = false;

  constructor(
    private readonly config: Config,
    private readonly options: CacheOptions,
  ) {
    const { root } = config;
    // The build's own time tells two builds of one version apart.
    const stamp = JSON.stringify([VERSION, fs.statSync(fileURLToPath(import.meta.url)).mtimeMs, stampOf(config)]);
    this.#file = options.isEnabled
      ? path.join(root, "node_modules", ".cache", "seqdoc", `${hashOf(root)}.json`)
      : undefined;
    const stored = this.#read();
    this.#stored = stored?.stamp === stamp ? stored : { stamp, seen: [], answers: {}, derived: {} };
  }

  readonly #answers = once(() => {
    if (diskFor(this.config).agreesWith(this.#stored.seen)) this.#note(this.#stored.seen);
    else this.#stored.answers = {};
    return this.#stored.answers;
  });

  readonly #client = once(async () => {
    this.options.onProgress?.("reading the sources");
    const open = this.options.openClient ?? (await import("./client.js")).openClient;
    return open(this.config, this.options.isEnabled);
  });

  /** Asks a question about the code. The compiler is loaded only if the answer is not known. */
  async ask<Name extends keyof Analysis>(
    name: Name,
    ...args: Parameters<Analysis[Name]>
  ): Promise<ReturnType<Analysis[Name]>> {
    const key = JSON.stringify([name, args]);
    const answers = this.#answers();
    if (!(key in answers)) {
      const { answer, seen } = await (await this.#client())(name, args);
      answers[key] = answer;
      this.#note(seen);
      this.#isDirty = true;
    }
    return answers[key] as ReturnType<Analysis[Name]>;
  }

  #note(seen: [string, string][]): void {
    for (const [question, answer] of seen) {
      this.#isMixed ||= !question.startsWith("list ") && (this.#seen.get(question) ?? answer) !== answer;
      if (!this.#seen.has(question)) this.#seen.set(question, answer);
    }
  }

  /** Plain data that depends on nothing but `input`. One value is kept for each name. */
  async derived<Value>(name: string, input: string, compute: () => Promise<Value> | Value): Promise<Value> {
    const digest = hashOf(input);
    if (this.#stored.derived[name]?.input !== digest) {
      this.#stored.derived[name] = { input: digest, value: await compute() };
      this.#isDirty = true;
    }
    return this.#stored.derived[name].value as Value;
  }

  /** The files that the answers rest on. */
  sourceFiles(): string[] {
    return [...new Map([...this.#stored.seen, ...this.#seen])].flatMap(([question, answer]) =>
      question.startsWith("read ") && answer ? [question.slice(5)] : [],
    );
  }

  async save(): Promise<void> {
    if (!this.#file || !this.#isDirty || this.#isMixed) return;
    const answers = this.#answers();
    const json = JSON.stringify({ ...this.#stored, answers, seen: [...this.#seen] });
    const { default: writeAtomically } = await import("write-file-atomic");
    try {
      fs.mkdirSync(path.dirname(this.#file), { recursive: true });
      fs.writeFileSync(path.join(path.dirname(this.#file), ".gitignore"), "*\n");
      writeAtomically.sync(this.#file, `${hashOf(json)}\n${json}`, { fsync: false });
    } catch {
      // A cache that cannot be written costs only time.
    }
  }

  #read(): Stored | undefined {
    try {
      const [digest, json = ""] = fs.readFileSync(this.#file!, "utf8").split("\n");
      return digest === hashOf(json) ? JSON.parse(json) : undefined;
    } catch {
      return undefined;
    }
  }
}
