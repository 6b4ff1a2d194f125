// The HTTP server of `serve`. It answers only from memory, so no address can reach a file on disk.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { lookup } from "mrmime";
import { SeqdocError } from "../base/error.js";
import { hashOf } from "../base/files.js";
import { plural } from "../base/words.js";
import { REPORTERS } from "../check/reporters.js";
import { decodePath } from "../links/hosts.js";
import { STORY } from "./explore/addresses.js";
import { answerFor, noticePage, type Answer, type State } from "./explore/answers.js";
import { HOME, OWN_FOLDER } from "./names.js";
import { SEARCH_DATA } from "./search.js";
import { loadTemplates } from "./templates.js";

const EVENTS = `/${OWN_FOLDER}/events`;

/** The allowed `Host` headers. Any other may be DNS rebinding by a foreign site. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** If a page takes longer than this, a page that shows the progress is sent first. */
const PATIENCE_MS = 500;

export interface Server {
  url: string;
  /**
   * Runs a refresh, and returns whether the pages or their problems changed. Requests wait for it unless `isUrgent` is
   * false. `superseded` aborts if another refresh will follow, and browsers are then told only of that one.
   */
  refresh(work: () => Promise<State>, options?: { isUrgent?: boolean; superseded?: AbortSignal }): Promise<boolean>;
  /** Tells the browsers what is being worked on. */
  onProgress(doing: string): void;
  close(): Promise<void>;
}

/** `assets` is a digest of the files that a page loads, and `pages` of all the rest. */
type Served = State & { version: string; assets: string; pages: string };

export async function startServer(port: number): Promise<Server> {
  const listeners = new Set<http.ServerResponse>();
  const templates = loadTemplates({ root: "." });
  let state: Served = { findings: [], version: "", assets: "", pages: "" };
  let finishFirst: () => void;
  let ready: Promise<unknown> = new Promise<void>((resolve) => (finishFirst = resolve));
  /** The status that is sent to the browsers. Each fetches its page again when the version changes. */
  const news: { version: string; isRefreshing: boolean; doing?: string } = { version: "", isRefreshing: false };

  function announce(changes: Partial<typeof news>, to: Iterable<http.ServerResponse> = listeners): void {
    Object.assign(news, changes);
    for (const listener of to) listener.write(`retry: 1000\ndata: ${JSON.stringify(news)}\n\n`);
  }

  async function refresh(work: () => Promise<State>, superseded?: AbortSignal): Promise<boolean> {
    announce({ isRefreshing: true, doing: undefined });
    const before = state;
    const next = { site: state.site, sound: state.sound, ...(await work()) };
    const digestOf = (wanted: (name: string) => boolean): string[] =>
      [...(next.site?.files ?? [])].flatMap(([name, content]) => (wanted(name) ? name + hashOf(content) : []));
    const assets = hashOf(digestOf(isAsset).join());
    const pages = hashOf(JSON.stringify([next.error, next.findings, digestOf((name) => !isAsset(name))]));
    state = { ...next, version: randomUUID(), assets, pages };
    if (!superseded?.aborted) announce({ version: state.version, isRefreshing: false, doing: undefined });
    finishFirst();
    return assets !== before.assets || pages !== before.pages;
  }

  /**
   * Makes an answer, and retries if it failed during a refresh, since a refresh closes the compiler that it was using.
   */
  async function settledAnswer(name: string, query: URLSearchParams): Promise<[Answer, Served]> {
    const waitedFor = ready;
    await waitedFor;
    const asked = state;
    const answer = await answerFor(asked, name, query);
    if (!news.isRefreshing && news.doing) announce({ doing: undefined });
    return answer.failure && (asked !== state || waitedFor !== ready) ? settledAnswer(name, query) : [answer, asked];
  }

  /** The HTML that keeps a page up to date and shows its problems. */
  function liveHtml({ site, findings, version }: Served, name: string, data: object): string {
    const { file } = site?.pages.find(({ output }) => output === name)?.page ?? {};
    return templates.fill("live", {
      findings: findings.length > 0 && {
        count: plural(findings.length, "finding"),
        text: REPORTERS.text(findings),
        isHere: findings.some((finding) => finding.file === file),
      },
      events: EVENTS,
      story: `/${STORY}`,
      version,
      style: templates.read("live.css"),
      script: templates.read("live.js") + templates.read("trail.js"),
      ...data,
    });
  }

  async function respond(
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
    const [, address = "", query] = /^([^?]*)(.*)$/s.exec(url)!;
    if (address === EVENTS) {
      listeners.add(response.on("close", () => listeners.delete(response)));
      return announce({}, [send(200, "text/event-stream")]);
    }
    const name = decodePath(address.slice(1)).replace(/(?<=^|\/)$/, HOME);
    const type = lookup(name) ?? "application/octet-stream";
    const asset = isAsset(name) ? state.site?.files.get(name) : undefined;
    if (asset !== undefined) return send(200, type).end(asset);

    const answering = settledAnswer(name, new URLSearchParams(query));
    if (headers["sec-fetch-mode"] === "navigate" && !(await Promise.race([answering, setTimeout(PATIENCE_MS)]))) {
      const page = noticePage(state.site, name, "Reading the code…", "This page opens by itself when it is ready.");
      send(200, "text/html").write(page + liveHtml(state, name, { isWaiting: true, findings: false }));
      await answering;
      // Leave the response open, so that the browser never treats this page as loaded.
      return response.write("<script>location.reload()</script>");
    }
    const [{ status, content, error, failure }, served] = await answering;
    if (status === 200 && !name.endsWith(".html")) return send(status, type).end(content);
    // A change to a page's head needs a reload, like a change to the files that it loads.
    const assets = hashOf(served.assets + String(content).split("</head>", 1)[0]);
    return send(status, "text/html").end(content + liveHtml(served, name, { error, failure, assets }));
  }

  // The timeout is long so that connections survive a long refresh. The header limit is high because a story's address
  // holds its whole trail.
  const server = http
    .createServer({ keepAliveTimeout: 120_000, maxHeaderSize: 2 ** 20 }, (request, response) =>
      // A user's template may fail even for a notice.
      respond(request, response).catch((error) => {
        if (response.headersSent) response.destroy();
        else response.writeHead(500, { "content-type": "text/plain; charset=utf-8" }).end(`${error}\n`);
      }),
    )
    .listen(port, "127.0.0.1");
  await once(server, "listening").catch(({ code }) => {
    const reason = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new SeqdocError(`Port ${port} ${reason}. Choose another with --port.`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    refresh: (work, { isUrgent = true, superseded } = {}) =>
      isUrgent ? (ready = refresh(work, superseded)) : refresh(work, superseded),
    onProgress: (doing) => announce({ doing }),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** Styles, scripts and images. */
function isAsset(name: string): boolean {
  return !name.endsWith(".html") && name !== SEARCH_DATA;
}
