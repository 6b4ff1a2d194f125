// Keeps answers between runs. An answer about the code is used only while every file that the compiler looked at,
// or looked for, is as it was.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { once } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { hashOf } from "../base/files.js";
import { VERSION } from "../base/package.js";
import type { Config } from "../config/load.js";
import type { Analysis } from "../flow/analysis.js";
import { Disk } from "./disk.js";

interface Stored {
  stamp: string;
  seen: [string, string][];
  answers: Record<string, unknown>;
  derived: Record<string, { input: string; value: unknown }>;
}

export class Cache {
  readonly #file: string | undefined;
  readonly #stored: Stored;
  readonly #disk: Disk;
  #isDirty = false;

  constructor(
    private readonly config: Config,
    isEnabled: boolean,
    private readonly onProgress: (doing: string) => void = () => {},
  ) {
    const { root, sources, external, site } = config;
    // The build's own time tells two builds of one version apart.
    const stamp = JSON.stringify([
      VERSION,
      fs.statSync(fileURLToPath(import.meta.url)).mtimeMs,
      sources,
      external,
      site,
    ]);
    this.#file = isEnabled ? path.join(root, "node_modules", ".cache", "seqdoc", `${hashOf(root)}.json`) : undefined;
    const stored = this.#read();
    this.#stored = stored?.stamp === stamp ? stored : { stamp, seen: [], answers: {}, derived: {} };
    this.#disk = new Disk(root, site ? [path.resolve(root, site)] : []);
  }

  readonly #answers = once(() => {
    if (!this.#disk.agreesWith(this.#stored.seen)) Object.assign(this.#stored, { seen: [], answers: {} });
    return this.#stored.answers;
  });

  readonly #analysis = once(async () => {
    this.onProgress("reading the sources");
    const { analyse } = await import("../extract/analyse.js");
    return withinStack(() => analyse(this.#disk, this.config));
  });

  /** Asks a question about the code. The compiler is loaded only if the answer is not known. */
  async ask<Name extends keyof Analysis>(
    name: Name,
    ...args: Parameters<Analysis[Name]>
  ): Promise<ReturnType<Analysis[Name]>> {
    const key = JSON.stringify([name, args]);
    const answers = this.#answers();
    if (!(key in answers)) {
      const analysis = await this.#analysis();
      answers[key] = withinStack(() => (analysis[name] as (...given: unknown[]) => unknown)(...args));
      this.#isDirty = true;
    }
    return answers[key] as ReturnType<Analysis[Name]>;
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
    return [...new Map([...this.#stored.seen, ...this.#disk.seen])].flatMap(([question, answer]) =>
      question.startsWith("read ") && answer ? [question.slice(5)] : [],
    );
  }

  async save(): Promise<void> {
    if (!this.#file || !this.#isDirty) return;
    const seen = new Map(this.#stored.seen);
    // A file that changed while this run was at work would leave answers of two states side by side.
    if ([...this.#disk.seen].some(([question, answer]) => (seen.get(question) ?? answer) !== answer)) return;
    const json = JSON.stringify({ ...this.#stored, seen: [...new Map([...seen, ...this.#disk.seen])] });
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

function withinStack<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RangeError) || !error.message.includes("call stack")) throw error;
    throw new SeqdocError(
      "The sources nest too deeply for the compiler to follow. Leave the generated or extreme file out of `sources`.",
    );
  }
}
