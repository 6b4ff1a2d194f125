// Caches answers between runs. An answer is reused only while everything that it read or looked for is unchanged.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { once, remember } from "../base/collections.js";
import { hashOf } from "../base/files.js";
import type { Config } from "../config/config.js";
import type { Analysis, Traced } from "../flow/analysis.js";
import type { Flow } from "../flow/model.js";
import type { Catalogue, Followed } from "../graph/catalogue.js";
import { diskFor, type Disk } from "../project/disk.js";
import { changedFiles, createStaleTest, filesRead, refresh, withParts, type Snapshot } from "../project/snapshot.js";
import type { AnalysisClient, Session } from "./client.js";
import { stampOf } from "./stamp.js";
import { storeFor, type Store } from "./store.js";

const WARM_UP_FLOWS = 8;

interface CachedAnswer {
  answer: unknown;
  /** The key of its dependencies in `Stored.reads`. */
  readsKey: string;
  isStale?: true;
}

interface Stored {
  snapshot?: Snapshot;
  answers: Record<string, CachedAnswer>;
  /**
   * The dependencies of answers, kept as JSON so that an unchanged run need not parse them. All the answers from one
   * call graph share one entry.
   */
  reads: Record<string, string>;
  derived: Record<string, { input: string; value: unknown }>;
}

/** Lets a run return stale answers for now, so that it can show a result sooner after an edit. */
export interface StalePolicy {
  /** Whether a stale flow may be returned without recomputing it. */
  mayWait?(before: Flow): boolean;
  /** Once this aborts, all stale flows are returned without recomputing them. */
  signal?: AbortSignal;
}

export interface CacheOptions {
  isEnabled: boolean;
  onProgress?(doing: string): void;
  allowStale?: StalePolicy;
  /** Default: the compiler runs on this thread. */
  openClient?(config: Config, isCached: boolean): AnalysisClient | Promise<AnalysisClient>;
}

export class Cache {
  readonly #store: Store<Stored> | undefined;
  readonly #stored: Stored;
  /** The flows that have been asked for. */
  readonly #flows: unknown[][] = [];
  readonly #graphs = new Map<number, string>();
  #stage = "";
  #isDirty = false;
  #isProvisional = false;
  /** Set once the compiler has answered a question, since it may then have read more than the snapshot records. */
  #hasAsked = false;
  #opened: AnalysisClient | Promise<AnalysisClient> | undefined;
  #status: ReturnType<Session["status"]> | undefined;

  constructor(
    private readonly config: Config,
    private readonly options: CacheOptions,
  ) {
    this.#store = options.isEnabled ? storeFor(config.root, "cache", stampOf(config)) : undefined;
    this.#stored = this.#store?.read() ?? { answers: {}, reads: {}, derived: {} };
  }

  /** Whether some flow or footprint was stale or missing when it was returned, because of `allowStale`. */
  get isProvisional(): boolean {
    return this.#isProvisional;
  }

  /** Marks as stale the answers that changes since the last run may have invalidated. */
  readonly #validate = once(async () => {
    const { snapshot } = this.#stored;
    if (!snapshot) return;
    const disk = diskFor(this.config);
    const now = refresh(snapshot, disk);
    if (!now) return void (await this.#client());
    // If the edited files invalidate some answers, parse them to find which function bodies really changed.
    const edited = changedFiles(snapshot, now).filter((file) => snapshot.parts[file]);
    if (edited.length === 0 || this.#invalidatedBy(now, disk).length === 0) return this.#advance(now, disk);
    const parts = await (await this.#open()).divide(edited.map((file) => [file, disk.source(disk.absolute(file))!]));
    this.#advance(withParts(snapshot, now, parts), disk);
  });

  readonly #open = once(async () => {
    const open = this.options.openClient ?? (await import("./client.js")).openClient;
    return (this.#opened = open(this.config, this.options.isEnabled));
  });

  readonly #client = once(async () => {
    this.options.onProgress?.("reading the sources");
    const client = await this.#open();
    this.#status = await client.status();
    const { snapshot } = this.#stored;
    if (snapshot) this.#advance(await client.snapshot(snapshot), diskFor(this.config));
    return client;
  });

  #invalidatedBy(now: Snapshot, disk: Disk): CachedAnswer[] {
    const isStale = createStaleTest(this.#stored.snapshot!, now, disk);
    const verdicts = new Map<string, boolean>();
    const { answers, reads } = this.#stored;
    return Object.values(answers).filter(
      (known) =>
        !known.isStale && remember(verdicts, known.readsKey, () => isStale(JSON.parse(reads[known.readsKey]!))),
    );
  }

  #advance(now: Snapshot, disk: Disk): void {
    if (now === this.#stored.snapshot) return;
    for (const known of this.#invalidatedBy(now, disk)) known.isStale = true;
    this.#stored.snapshot = now;
    this.#isDirty = true;
  }

  /** Asks a question about the code. The compiler is loaded only if the answer is not known. */
  async ask<Name extends keyof Analysis>(
    name: Name,
    ...args: Parameters<Analysis[Name]>
  ): Promise<ReturnType<Analysis[Name]>> {
    const key = keyOf(name, args);
    const { answers } = this.#stored;
    await this.#validate();
    const known = answers[key];
    if (name === "flow") this.#flows.push(args);
    if (name === "flow" && known?.isStale) {
      if (!this.options.allowStale?.mayWait?.((known.answer as Traced).flow))
        await this.#workUntilAborted(key, name, args);
      this.#isProvisional ||= answers[key]!.isStale === true;
    } else if (!known || known.isStale) await this.#work(key, name, args);
    return answers[key]!.answer as ReturnType<Analysis[Name]>;
  }

  /**
   * Asks for a diagram's footprint. That is far slower than the diagram, so with `allowStale` it may be stale or missing.
   */
  async account(...args: Parameters<Analysis["account"]>): Promise<ReturnType<Analysis["account"]> | undefined> {
    return (await this.#askAllowingStale("account", args)) as ReturnType<Analysis["account"]> | undefined;
  }

  /** Asks for the catalogue. That is the slowest question, so with `allowStale` a stale one is returned if there is one. */
  async catalogue(followed: Followed): Promise<Catalogue> {
    const args: [Followed?] = followed ? [followed] : [];
    const isKnown = keyOf("catalogue", args) in this.#stored.answers;
    return isKnown ? ((await this.#askAllowingStale("catalogue", args)) as Catalogue) : this.ask("catalogue", ...args);
  }

  /** Whether a question can be answered without the compiler. */
  async knows<Name extends keyof Analysis>(name: Name, ...args: Parameters<Analysis[Name]>): Promise<boolean> {
    await this.#validate();
    const known = this.#stored.answers[keyOf(name, args)];
    return known !== undefined && !known.isStale;
  }

  async #askAllowingStale<Name extends keyof Analysis>(name: Name, args: Parameters<Analysis[Name]>): Promise<unknown> {
    const key = keyOf(name, args);
    if (!(await this.knows(name, ...args)) && !this.options.allowStale?.mayWait)
      await this.#workUntilAborted(key, name, args);
    if (!(await this.knows(name, ...args))) this.#isProvisional = true;
    return this.#stored.answers[key]?.answer;
  }

  async #work(key: string, name: keyof Analysis, args: unknown[], signal?: AbortSignal): Promise<void> {
    const client = await this.#client();
    if (name === "flow") this.options.onProgress?.(`tracing ${this.#stage}${args[0]}`);
    const { answer, reads, graph } = await client.ask(name, args, signal, this.options.onProgress);
    const readsKey = graph === undefined ? randomUUID() : remember(this.#graphs, graph, randomUUID);
    this.#stored.reads[readsKey] = JSON.stringify(reads);
    this.#stored.answers[key] = { answer, readsKey };
    this.#isDirty = this.#hasAsked = true;
  }

  async #workUntilAborted(key: string, name: keyof Analysis, args: unknown[]): Promise<void> {
    const signal = this.options.allowStale?.signal;
    await this.#work(key, name, args, signal).catch((error) => {
      if (!signal?.aborted) throw error;
    });
  }

  /** Asks about each item in turn, and counts the items in the progress message. */
  async inTurn<Item, Result>(items: Item[], ask: (item: Item) => Promise<Result>): Promise<Map<Item, Result>> {
    const results = new Map<Item, Result>();
    for (const item of items) {
      this.#stage = `story ${results.size + 1} of ${items.length}: `;
      results.set(item, await ask(item).finally(() => (this.#stage = "")));
    }
    return results;
  }

  /** Traces some cached flows again to warm up the compiler, which is twice as quick from then on. */
  async warmUp(signal: AbortSignal): Promise<void> {
    for (const args of this.#hasAsked ? [] : this.#flows.slice(0, WARM_UP_FLOWS))
      await (await this.#client()).ask("flow", args, signal);
  }

  /** Caches the answer to `asked` under `args` too. The caller must know that the two have the same answer. */
  alias<Name extends keyof Analysis>(
    name: Name,
    args: Parameters<Analysis[Name]>,
    asked: Parameters<Analysis[Name]>,
  ): void {
    const { answers } = this.#stored;
    const known = answers[keyOf(name, asked)];
    const other = answers[keyOf(name, args)];
    if (!known || known.isStale || (other && !other.isStale)) return;
    answers[keyOf(name, args)] = known;
    this.#isDirty = true;
  }

  /** Caches plain data that depends only on `input`. One value is kept for each name. */
  async derived<Value>(name: string, input: string, compute: () => Promise<Value> | Value): Promise<Value> {
    const digest = hashOf(input);
    if (this.#stored.derived[name]?.input !== digest) {
      this.#stored.derived[name] = { input: digest, value: await compute() };
      this.#isDirty = true;
    }
    return this.#stored.derived[name].value as Value;
  }

  /** The layout's warning, if any, about things such as missing tsconfigs and unused models. */
  async warnings(): Promise<string[]> {
    await this.#validate();
    if (!this.#stored.snapshot) await this.#client();
    const { warning } = this.#status ?? this.#stored.snapshot!;
    return warning ? [warning] : [];
  }

  /** The files that the answers depend on. */
  sourceFiles(): string[] {
    const { snapshot } = this.#stored;
    const stored = snapshot ? filesRead(Object.keys(snapshot.files), snapshot.probes) : [];
    return [...new Set([...stored, ...(this.#status?.files ?? [])])].map((file) =>
      path.resolve(this.config.root, file),
    );
  }

  async save(): Promise<void> {
    if (!this.#store || !this.#isDirty) return;
    if (this.#hasAsked) this.#stored.snapshot = await (await this.#opened!).snapshot();
    const { answers } = this.#stored;
    for (const key of this.#isProvisional ? [] : Object.keys(answers)) if (answers[key]!.isStale) delete answers[key];
    const used = new Set(Object.values(answers).map(({ readsKey }) => readsKey));
    this.#stored.reads = Object.fromEntries(Object.entries(this.#stored.reads).filter(([key]) => used.has(key)));
    await this.#store.write(this.#stored);
  }

  async close(): Promise<void> {
    // Ignore a client that failed to open, since that error has already been reported.
    await Promise.resolve(this.#opened).then(
      (client) => client?.close(),
      () => {},
    );
  }
}

function keyOf(name: keyof Analysis, args: unknown[]): string {
  return JSON.stringify([name, args]);
}
