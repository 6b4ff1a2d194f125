// Addresses as a diagram shows them. In a template, `:name` stands for a part that is not constant.
import { shownText } from "../../base/secrets.js";

export interface Address {
  host?: string;
  port?: string;
  /** Absent where the address names no server. It is "unknown" where the server is not constant. */
  server?: "loopback" | "other" | "unknown";
  path: string;
}

const ABSOLUTE = /^([a-z][a-z\d+.-]*:|:[\w$]+:)?\/\//i;

export function withBase(base: string | undefined, url: string | undefined): string | undefined {
  if (!base || url === undefined || ABSOLUTE.test(url)) return url;
  return `${base.replace(/\/$/, "")}/${url.replace(/^\//, "")}`;
}

/**
 * Resolves a URL as a browser does. A path from the root replaces the base's path, and any other replaces its last
 * part.
 */
export function resolvedAgainst(base: string | undefined, url: string | undefined): string | undefined {
  if (!base || url === undefined || ABSOLUTE.test(url)) return url;
  const [, origin = "", path = ""] = /^([^/]*\/\/[^/?#]*|:[\w$]+)?([^?#]*)/.exec(base)!;
  return url.startsWith("/")
    ? origin + url
    : `${origin}${path.replace(/[^/]*$/, "") || "/"}${url.replace(/^\.\//, "")}`;
}

/** An address without its credentials and its query. */
export function parseUrl(template: string): Address {
  const url = template.trim();
  const withoutQuery = (path: string): string => path.replace(/[?#;].*/s, "");
  if (!ABSOLUTE.test(url)) {
    // Credentials may stand before a host with no scheme, as in `user:password@host/path`.
    const path = url.replace(/^(:[\w$]+)+|^[^/]*@[^/]*/, "");
    return { server: path === url ? undefined : "unknown", path: withoutQuery(path) };
  }
  // A password may contain an unescaped slash. A port is digits, or a part that is not constant.
  const rest = url.replace(ABSOLUTE, "").replace(/^[^/]*@|^[^/]*:(?!(\d+|:[\w$]+)([/?#]|$))(?<=[^:]:).*@/s, "");
  const [, authority = "", path = ""] = /^([^/?#]*)(.*)$/s.exec(rest)!;
  const host = authority.replace(/:(\d+|:[\w$]+)$/, "").toLowerCase();
  const isLoopback = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(host);
  return {
    host: /^[\w.-]+$/.test(host) && !isLoopback ? shownText(`//${host}`).slice(2) : undefined,
    port: /:(\d+)$/.exec(authority)?.[1],
    server: isLoopback ? "loopback" : /^:[\w$]+$/.test(host) ? "unknown" : "other",
    path: withoutQuery(path),
  };
}
