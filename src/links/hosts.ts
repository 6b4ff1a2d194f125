// Parses and builds the URLs of repositories and of lines in them.
import { unescape } from "node:querystring";
import hostedGitInfo from "hosted-git-info";
import { SeqdocError } from "../base/error.js";

export interface Repository {
  /** Its web page. It never holds credentials. */
  web: string;
  /** `owner/name`, with any subgroups between. */
  path: string;
}

/** Takes any form that package.json or git allows. */
function parseRepository(address: string): Repository | undefined {
  // Strip the path of a folder or a file, since such a URL names the repository too.
  const text = address.trim().replace(/(?<=[^/:]\/[^/]+\/[^/]+)\/(-|tree|blob)\/.*/, "");
  const hosted = hostedGitInfo.fromUrl(text);
  const url = urlOf(hosted?.user ? `https://${hosted.domain}/${hosted.user}/${hosted.project}` : text);
  const path = url?.pathname.replace(/^\/+|(\.git)?\/*$/g, "");
  // Reject a host that is valid for ssh but not for the web, and a path that holds a misparsed password.
  if (!url || !path || !/^[\w.-]+$/.test(url.hostname) || !URL.canParse(`https://${url.hostname}`) || /[@:]/.test(path))
    return undefined;
  const origin = url.protocol.startsWith("http") ? url.origin : `https://${url.hostname.replace(/^(alt)?ssh\./, "")}`;
  return { web: `${origin.toLowerCase().replace("//www.", "//")}/${path.replace(/[()]/g, encodeCharacter)}`, path };
}

/** Parses a URL, `user@host:path` or `host/path`, since npm's library knows only the public hosts. */
function urlOf(address: string): URL | undefined {
  const text = address
    .replace(/^git\+/, "")
    .replace(/^(?![a-z+]+:\/\/)([^/]+@[\w.-]+):/, "ssh://$1/")
    .replace(/^(?:ssh:\/\/)?(?![a-z+]+:\/\/)((?:[^/]+@)?[\w.-]+):(?!\d+\/)/, "ssh://$1/")
    .replace(/^(?=[\w-]+(\.[\w-]+)+\/)/, "https://");
  return URL.canParse(text) ? new URL(text) : undefined;
}

export interface Place {
  ref: string;
  path: string;
  line?: number;
  /** The file's current path, if it has moved. */
  moved?: string;
}

export interface Host extends Repository {
  address(place: Place): string;
  /** Reads an address at a commit, or on a branch. */
  parse(url: string, isBranch?: (ref: string) => boolean): Place | undefined;
  /** The form of its addresses. */
  template: string;
}

export function hostFor(address: string, ownTemplate: string | undefined, file: string): Host {
  const repository = parseRepository(address);
  if (!repository) throw new SeqdocError("`repository` is not the address of a repository.", { file });
  const template = ownTemplate ?? templateFor(repository.web);
  if (!template) {
    const example = `${repository.web}/src/commit/{ref}/{path}#L{line}`;
    throw new SeqdocError(
      `seqdoc does not know how ${repository.web} links to a line. Set \`linkTemplate\` in seqdoc.yaml, for example "${example}".`,
      { file },
    );
  }
  return hostWith(repository, template);
}

/** The host of a submodule, whose address may be relative to `outer`, or on the same server. */
export function knownHost(address: string, outer: Host): Host | undefined {
  const repository = parseRepository(/^\.\.?\//.test(address) ? new URL(address, `${outer.web}/`).href : address);
  if (!repository) return undefined;
  const isBeside =
    new URL(repository.web).hostname === new URL(outer.web).hostname && outer.template.includes(outer.path);
  const template = isBeside
    ? outer.template.replace(`/${outer.path}`, () => `/${repository.path}`)
    : templateFor(repository.web);
  return template ? hostWith(repository, template) : undefined;
}

/** The most slashes to allow in a branch's name, which cannot otherwise be told from the path after it. */
const MOST_SLASHES = 3;

function hostWith(repository: Repository, template: string): Host {
  const linePart = /[#&?][^#&?]*\{line\}.*$|.\{line\}.*$/.exec(template)?.[0] ?? "";
  const filePart = template.slice(0, template.length - linePart.length);
  const toPattern = (part: string, slashes: number): string =>
    part
      .replace(/[.*+?^$()|[\]\\]/g, "\\$&")
      .replace("{ref}", `(?<ref>[^/?#&]+${"/[^/?#&]+".repeat(slashes)})`)
      .replace("{path}", "(?<path>[^#?]+?)")
      .replace("{line}", "(?<line>\\d+)")
      .replaceAll("{", "\\{");
  const patterns = Array.from(
    { length: MOST_SLASHES + 1 },
    (_, slashes) => new RegExp(`^${toPattern(filePart, slashes)}(?:${toPattern(linePart, slashes)})?$`, "i"),
  );
  return {
    ...repository,
    template,
    address({ ref, path, line, moved }) {
      const url = (line === undefined ? filePart : template).replace(/\{(ref|path|line)\}/g, (_all, name) =>
        name === "line" ? String(line) : encodePath(name === "ref" ? ref : path),
      );
      return moved
        ? url.replace(/^[^#]*/, (front) => `${front}${front.includes("?") ? "&" : "?"}moved=${encodePath(moved)}`)
        : url;
    },
    parse(written, isBranch = (ref) => ref === "HEAD") {
      const { url, moved } = splitMoved(written);
      for (const pattern of patterns) {
        const { ref, path, line } = pattern.exec(url)?.groups ?? {};
        if (ref && path && (/^[0-9a-f]{7,64}$/i.test(ref) || isBranch(decodePath(ref))))
          return { ref: decodePath(ref), path: decodePath(path), line: line ? Number(line) : undefined, moved };
      }
      return undefined;
    },
  };
}

/** Splits off the `moved` parameter, which holds a moved file's path and which hosts ignore. */
export function splitMoved(url: string): { url: string; moved?: string } {
  const [parameter, moved] = /[?&]moved=([^#&]+)/.exec(url) ?? [];
  return parameter ? { url: url.replace(parameter, ""), moved: decodePath(moved!) } : { url };
}

function templateFor(web: string): string | undefined {
  const { hostname } = new URL(web);
  if (/\bgithub\b|\.ghe\.com$/.test(hostname)) return `${web}/blob/{ref}/{path}#L{line}`;
  if (/\bgitlab\b/.test(hostname)) return `${web}/-/blob/{ref}/{path}#L{line}`;
  return hostname === "bitbucket.org" ? `${web}/src/{ref}/{path}#lines-{line}` : undefined;
}

function encodeCharacter(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** Brackets are encoded too, since Markdown ends a link at them. */
export function encodePath(path: string): string {
  return encodeURIComponent(path)
    .replace(/[()'*!]/g, encodeCharacter)
    .replaceAll("%2F", "/")
    .replaceAll("%40", "@");
}

export function decodePath(path: string): string {
  return unescape(path);
}
