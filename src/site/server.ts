// Answers from memory alone, so no address can reach a file on disk.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { lookup } from "mrmime";
import { SeqdocError } from "../base/error.js";
import { hashOf } from "../base/files.js";
import { plural } from "../base/words.js";
import type { Finding } from "../check/finding.js";
import { REPORTERS } from "../check/reporters.js";
import { decodePath } from "../links/hosts.js";
import { answerFor, type Answer } from "./explore/explorer.js";
import { HOME, OWN_FOLDER } from "./names.js";
import type { Site } from "./render.js";
import { loadTemplates } from "./templates.js";

const EVENTS = `/${OWN_FOLDER}/events`;

/** Any other name is a foreign site that has pointed its DNS at this machine. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** What a refresh gave. An error is shown on top of the last good site. */
export interface State {
  site?: Site;
  error?: string;
  findings: Finding[];
}

export interface Server {
  url: string;
  /** Gives whether the pages, or what is wrong with them, changed. Requests wait for a refresh that is urgent. */
  refresh(work: () => Promise<State>, isUrgent?: boolean): Promise<boolean>;
  close(): Promise<void>;
}

export async function startServer(port: number): Promise<Server> {
  const listeners = new Set<http.ServerResponse>();
  const templates = loadTemplates({ root: "." });
  let state: State = { findings: [] };
  /** A page reloads when the site differs. A story may differ after any refresh, so it reloads after each. */
  const versions = { site: "", code: "" };
  let finishFirst: () => void;
  let ready: Promise<unknown> = new Promise<void>((resolve) => (finishFirst = resolve));

  async function refresh(work: () => Promise<State>): Promise<boolean> {
    state = { site: state.site, ...(await work()) };
    const { site, error, findings } = state;
    const before = versions.site;
    const hashes = [...(site?.files ?? [])].map(([name, content]) => [name, hashOf(content)]);
    Object.assign(versions, { site: hashOf(JSON.stringify([error, findings, hashes])), code: randomUUID() });
    for (const listener of listeners) listener.write(`data: ${JSON.stringify(versions)}\n\n`);
    finishFirst();
    return versions.site !== before;
  }

  async function answer(
    { url = "/", headers, method }: http.IncomingMessage,
    response: http.ServerResponse,
  ): Promise<unknown> {
    const send = (status: number, type: string): http.ServerResponse =>
      response.writeHead(status, {
        "content-type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
        // The search data is a script, which any site could otherwise load.
        "cross-origin-resource-policy": "same-origin",
      });
    if (!LOOPBACK_HOST.test(headers.host ?? "")) return send(403, "text/plain").end("Open this site as localhost.\n");
    if (method !== "GET" && method !== "HEAD") return send(405, "text/plain").end();
    await ready;
    const [, address = "", query] = /^([^?]*)(.*)$/s.exec(url)!;
    if (address === EVENTS) {
      listeners.add(response.on("close", () => listeners.delete(response)));
      return send(200, "text/event-stream").write(`data: ${JSON.stringify(versions)}\n\n`);
    }
    const name = decodePath(address.slice(1)).replace(/(?<=^|\/)$/, HOME);
    const { site, error, findings } = state;
    const follows = site?.files.has(name) && site.pages.length > 0 ? "site" : "code";
    const { file } = site?.pages.find(({ output }) => output === name)?.page ?? {};
    const live = {
      error,
      findings: findings.length > 0 && {
        count: plural(findings.length, "finding"),
        text: REPORTERS.text(findings),
        isHere: findings.some((finding) => finding.file === file),
      },
      events: EVENTS,
      follows,
      version: versions[follows],
    };
    let found: Answer | undefined;
    try {
      found = site && (await answerFor(site, name, new URLSearchParams(query)));
    } catch (failure) {
      live.error = String(failure);
    }
    if (found && !name.endsWith(".html"))
      return send(found.status, lookup(name) ?? "application/octet-stream").end(found.content);
    const { status, content } = found ?? { status: live.error ? 500 : 404, content: NO_PAGE };
    return send(status, "text/html").end(
      content + templates.fill("live", { ...live, script: templates.read("live.js") }),
    );
  }

  // A long refresh must not make idle connections time out under a request that is waiting.
  // A story's address holds the whole trail to it.
  const server = http
    .createServer({ keepAliveTimeout: 120_000, maxHeaderSize: 2 ** 20 }, answer)
    .listen(port, "127.0.0.1");
  await once(server, "listening").catch(({ code }) => {
    const reason = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new SeqdocError(`Port ${port} ${reason}. Choose another with --port.`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    refresh: (work, isUrgent = true) => (isUrgent ? (ready = refresh(work)) : refresh(work)),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

const NO_PAGE = `<!doctype html><html lang="en"><title>No such page</title><link rel="icon" href="data:,">
<main><p>There is no page here. <a href="/">Go to the first page</a>.</p></main>`;
