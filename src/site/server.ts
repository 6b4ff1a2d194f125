// Answers from memory alone, so no address can reach a file on disk.
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { htmlEscape } from "escape-goat";
import { lookup } from "mrmime";
import { SeqdocError } from "../base/error.js";
import { hashOf } from "../base/files.js";
import { decodePath } from "../links/hosts.js";
import { HOME, OWN_FOLDER, type SiteFiles } from "./names.js";

const EVENTS = `/${OWN_FOLDER}/events`;

/** Any other name is a foreign site that has pointed its DNS at this machine. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export interface Server {
  url: string;
  /** These two give whether anything changed. An error is shown on top of the last good site. */
  show(files: SiteFiles): boolean;
  showError(message: string): boolean;
  close(): Promise<void>;
}

export async function startServer(port: number): Promise<Server> {
  const listeners = new Set<http.ServerResponse>();
  let files: SiteFiles = new Map();
  let error: string | undefined;
  let version = "";

  function publish(): boolean {
    const before = version;
    version = hashOf(JSON.stringify([error, [...files].map(([name, content]) => [name, hashOf(content)])]));
    for (const listener of listeners) listener.write(`data: ${version}\n\n`);
    return version !== before;
  }

  function answer({ url = "/", headers, method }: http.IncomingMessage, response: http.ServerResponse): void {
    const send = (status: number, type: string): http.ServerResponse =>
      response.writeHead(status, {
        "content-type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
        // The search data is a script, which any site could otherwise load.
        "cross-origin-resource-policy": "same-origin",
      });
    const address = url.replace(/\?.*/s, "");
    const name = decodePath(address.slice(1)).replace(/(?<=^|\/)$/, HOME);
    const content = files.get(name);
    if (!LOOPBACK_HOST.test(headers.host ?? "")) send(403, "text/plain").end("Open this site as localhost.\n");
    else if (method !== "GET" && method !== "HEAD") send(405, "text/plain").end();
    else if (address === EVENTS) {
      listeners.add(response.on("close", () => listeners.delete(response)));
      send(200, "text/event-stream").write(`data: ${version}\n\n`);
    } else if (content !== undefined && !name.endsWith(".html"))
      send(200, lookup(name) ?? "application/octet-stream").end(content);
    else {
      const status = content !== undefined ? 200 : error ? 500 : 404;
      send(status, "text/html").end(withReload(content?.toString() ?? NO_PAGE, version, error));
    }
  }

  // A long refresh must not make idle connections time out under a request that is waiting.
  const server = http.createServer({ keepAliveTimeout: 120_000 }, answer).listen(port, "127.0.0.1");
  await once(server, "listening").catch(({ code }) => {
    const reason = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
    throw new SeqdocError(`Port ${port} ${reason}. Choose another with --port.`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    show(next) {
      [files, error] = [next, undefined];
      return publish();
    },
    showError(message) {
      error = message;
      return publish();
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

const NO_PAGE = `<!doctype html><html lang="en"><title>No such page</title><link rel="icon" href="data:,">
<main><p>There is no page here. <a href="/">Go to the first page</a>.</p></main>`;

/** A browser allows few connections to one server, so a hidden tab gives up its own. */
function withReload(html: string, version: string, error: string | undefined): string {
  const banner = error
    ? `<div class="serve-error" role="alert"><strong>seqdoc cannot refresh the site.</strong><pre>${htmlEscape(error)}</pre></div>`
    : "";
  return `${html}${banner}<script data-served>{
  let events;
  const listen = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("${EVENTS}");
    events.onmessage = ({ data }) => data === "${version}" || location.reload();
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}</script>`;
}
