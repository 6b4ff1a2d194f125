// Addresses as a diagram shows them. In a template, `:name` stands for a part that is not constant.

export interface Address {
  host?: string;
  port?: string;
  /** Absent where the address names no server. It is "unknown" where the server is not constant. */
  server?: "loopback" | "other" | "unknown";
  path: string;
}

const ABSOLUTE = /^([a-z][a-z\d+.-]*:|:[\w$]+:)?\/\//i;

/** More like a key than a word: long with a digit, in mixed case, or longer than a word. */
const TOKEN =
  /^(?=.*\d)[\w:=+~.%-]{16,}$|^(?=.*\d)(?=.*[A-Z])[\w-]{9,}$|^(?=(.*[a-z][A-Z]){4})[\w-]{20,}$|^[A-Z]{20,}$|^[a-zA-Z]{32,}$|^[a-f\d]{12,}$|[=%]/;

export function withBase(base: string | undefined, url: string | undefined): string | undefined {
  if (!base || url === undefined || ABSOLUTE.test(url)) return url;
  return `${base.replace(/\/$/, "")}/${url.replace(/^\//, "")}`;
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
  // A password may hold a slash, which nobody escaped. A port is digits, or a part that is not constant.
  const rest = url.replace(ABSOLUTE, "").replace(/^[^/]*@|^[^/]*:(?!(\d+|:[\w$]+)([/?#]|$))(?<=[^:]:).*@/s, "");
  const [, authority = "", path = ""] = /^([^/?#]*)(.*)$/s.exec(rest)!;
  const host = authority.replace(/:(\d+|:[\w$]+)$/, "").toLowerCase();
  const isLoopback = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(host);
  return {
    host: /^[\w.-]+$/.test(host) && !isLoopback ? withoutTokens(host, ".") : undefined,
    port: /:(\d+)$/.exec(authority)?.[1],
    server: isLoopback ? "loopback" : /^:[\w$]+$/.test(host) ? "unknown" : "other",
    path: withoutQuery(path),
  };
}

export function withoutTokens(text: string, separator = "/"): string {
  // A version or a file's name has digits too, but its words are short.
  const isWords = (part: string): boolean => /^([a-z]+\d{0,2}|\d{1,4})([-_.]([a-z]+\d{0,2}|\d{1,4})){1,}$/.test(part);
  const isToken = (part: string): boolean => {
    const fixed = part.replace(/^:[\w$]+$/, "");
    return TOKEN.test(fixed) && !(isWords(fixed) && fixed.split(/[-_.]/).every((word) => word.length < 16));
  };
  return text
    .split(separator)
    .map((part) => (isToken(part) ? "…" : part))
    .join(separator);
}
