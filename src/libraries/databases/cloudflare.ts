// The bindings of Cloudflare Workers, which are known by their global types or by the project's Wrangler file.
import type { LibraryCall } from "../code.js";
import type { Action, Library, Row } from "../model.js";
import { actionOfMethod, methodIn } from "../outgoing/http.js";
import { actionOf } from "../verbs.js";
import { furtherEffect, sqlBefore, sqlRow, statementIn, type Statement } from "./sql.js";

/** The type of the bindings in each section of a Wrangler file. */
const SECTIONS: Record<string, string> = {
  kv_namespaces: "KVNamespace",
  d1_databases: "D1Database",
  r2_buckets: "R2Bucket",
  producers: "Queue",
  durable_objects: "DurableObjectNamespace",
  vectorize: "Vectorize",
  ai: "Ai",
  analytics_engine_datasets: "AnalyticsEngineDataset",
  workflows: "Workflow",
  services: "Fetcher",
  assets: "Fetcher",
  send_email: "SendEmail",
  ratelimits: "RateLimit",
};
/** In these sections a binding's name is under `name`, and not `binding`. */
const BY_NAME = /^(durable_objects|send_email|ratelimits)$/;

const OTHER_TYPES = `D1DatabaseSession D1PreparedStatement R2MultipartUpload DurableObjectStub DurableObjectState
  DurableObjectStorage SqlStorage VectorizeIndex Service WorkflowInstance ExecutionContext`;

/** Finds the bindings in TOML or JSON. In both, a key that opens a table or a list starts a section. */
function bindingsIn(config: string): [name: string, type: string][] {
  const text = config.replace(/^\s*(#|\/\/).*/gm, "");
  const tokens = /^\s*\[+([\w.]+)\]|"?(\w+)"?\s*[:=]\s*[[{]|\b(binding|name)"?\s*[:=]\s*["']([\w$]+)["']/gm;
  const found: [string, string][] = [];
  let section = "";
  for (const [, table, opened, key, name] of text.matchAll(tokens)) {
    const names = (table ?? opened)?.split(".").filter((each) => !/^(bindings|simple)$/.test(each)) ?? [];
    section = names.at(-1) ?? section;
    if (name && Object.hasOwn(SECTIONS, section) && (key === "name") === BY_NAME.test(section))
      found.push([name, SECTIONS[section]!]);
  }
  return found;
}

function bindingOf({ receiver }: LibraryCall): string | undefined {
  return /^\w+\(\)\.([\w$]+)(?![\w$(])/.exec(receiver.path)?.[1];
}

function on(types: string, system: string): Pick<Row, "on" | "system" | "subject"> {
  return { on: new RegExp(`^(${types})\\(\\)`), system: () => system, subject: bindingOf };
}

/** The statements of a batch, with `undefined` for each that cannot be traced. */
function statementsOf(call: LibraryCall): (Statement | undefined)[] {
  return call
    .argument(0)
    .elements()
    .map((each) => each.origins()[0]?.calls.findLast(({ name }) => name === "prepare"))
    .map((prepared) => prepared && statementIn(prepared.argument(0)));
}

function batchAction(call: LibraryCall): Action {
  const actions = statementsOf(call).map((statement) => statement?.action ?? "unknown");
  return actions.includes("write") ? "write" : actions.length === 0 || actions.includes("unknown") ? "unknown" : "read";
}

function requestAction(call: LibraryCall): Action {
  if (call.name !== "fetch") return actionOf(call.name);
  const method = call.argument(0).isText() || call.argument(1).isGiven() ? methodIn(call.argument(1)) : undefined;
  return actionOfMethod(method);
}

const kv = on("KVNamespace", "KV");
const r2 = on("R2Bucket|R2MultipartUpload", "R2");
const vectors = on("Vectorize|VectorizeIndex", "Vectorize");
const workflows = on("Workflow|WorkflowInstance", "workflow");
const storage = { on: /(\.storage|^DurableObjectStorage\(\))(\.kv|\.transaction\(\)\.#0)?$/, system: () => "storage" };
const STUB = /^DurableObjectStub\(\)$|^DurableObjectNamespace\(\).*\.get(ByName)?\(\)$/;

export const cloudflare: Library = {
  name: "Cloudflare's bindings",
  family: "Databases",
  packages: ["@cloudflare/workers-types", "cloudflare:workers"],
  system: "database",
  bindings: {
    types: [...new Set(Object.values(SECTIONS)), ...OTHER_TYPES.split(/\s+/)],
    signs: ["KVNamespace", "D1Database", "R2Bucket", "DurableObjectNamespace"],
    holder: /^(env|Env\(\))$/,
    files: "wrangler.{toml,json,jsonc}",
    declaredIn: bindingsIn,
  },
  rows: [
    { ...kv, methods: "get getWithMetadata list", effect: "read" },
    { ...kv, methods: "put delete", effect: "write" },
    { ...r2, methods: "head get list", effect: "read" },
    { ...r2, methods: "put delete createMultipartUpload uploadPart complete abort", effect: "write" },
    { ...r2, methods: "uploadPart complete abort", onResult: true, effect: "write" },
    { ...sqlRow("first run all raw", sqlBefore), on: /\.prepare\(\)/ },
    { methods: "first run all raw", on: /^D1PreparedStatement/, effect: "unknown" },
    { ...sqlRow("exec"), on: /\.sql$|^SqlStorage/, isSync: true },
    sqlRow("exec"),
    {
      methods: "batch",
      on: /^D1/,
      effect: batchAction,
      runs: (call) => statementsOf(call).flatMap((each) => (each ? furtherEffect(each) : [])),
    },
    { methods: "dump", effect: "read" },
    { ...on("Queue", "queue"), methods: "send sendBatch", effect: "send" },
    { ...on("Queue", "queue"), methods: "metrics", effect: "read" },
    { ...vectors, methods: "describe query queryById getByIds", effect: "read" },
    { ...vectors, methods: "insert upsert deleteByIds", effect: "write" },
    { ...on("Ai", "Workers AI"), methods: "run websearch toMarkdown", effect: "send" },
    { ...on("Ai", "Workers AI"), methods: "models", effect: "read" },
    { ...on("AnalyticsEngineDataset", "analytics"), methods: "writeDataPoint", effect: "write", isSync: true },
    { ...on("SendEmail", "mail"), methods: "send", effect: "send" },
    { ...on("RateLimit", "rate limiter"), methods: "limit" },
    { ...workflows, methods: "get status", effect: "read" },
    { ...workflows, methods: "create createBatch deleteBatch", effect: "send" },
    { ...workflows, methods: "pause resume terminate restart delete sendEvent", onResult: true, effect: "send" },
    { ...storage, methods: "get list getAlarm", effect: "read" },
    { ...storage, methods: "put delete deleteAll setAlarm deleteAlarm onNextSessionRestoreBookmark", effect: "write" },
    { methods: "transaction transactionSync blockConcurrencyWhile", callback: "now", noise: true },
    // Another Worker or a Durable Object may have any methods.
    { methods: "*", on: STUB, effect: requestAction, system: () => "Durable Object", subject: bindingOf },
    {
      methods: "*",
      on: /^(Fetcher|Service)\(\)(\.[\w$]+)?$/,
      effect: requestAction,
      system: (call) => bindingOf(call) ?? "service",
    },
    { methods: "get", on: /^DurableObjectNamespace/, noise: true },
    { methods: "*", noise: true },
  ],
};
