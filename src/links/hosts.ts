// Repository addresses, and the addresses of lines in them.
import { unescape } from "node:querystring";
import { SeqdocError } from "../base/error.js";

const SHORTHANDS: Record<string, string> = { github: "github.com", gitlab: "gitlab.com", bitbucket: "bitbucket.org" };

export interface Repository {
  /** Its web page. It never holds credentials. */
  web: string;
  /** `owner/name`, with any subgroups between. */
  path: string;
}

/** Takes any form that package.json or git allows. */
function parseRepository(address: string): Repository | undefined {
  const text = address
    .trim()
    .replace(/^git\+/, "")
    .replace(
      /^(?:(github|gitlab|bitbucket):|(?=[\w-]+\/[\w.-]+(#.*)?$))/,
      (_all, host = "github") => `https://${SHORTHANDS[host]}/`,
    )
    .replace(/^(?:ssh:\/\/)?(?![a-z+]+:\/\/)((?:[^/]+@)?[\w.-]+):(?!\d+\/)/, "ssh://$1/")
    .replace(/^(?=[\w-]+(\.[\w-]+)+\/)/, "https://");
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const path = url?.pathname.replace(/\/(-|tree|blob)\/.*/, "").replace(/^\/+|(\.git)?\/*$/g, "");
  // An address with a scheme such as ssh may have a host that the web would refuse, and a password that lost its place.
  if (!url || !path || !/^[\w.-]+$/.test(url.hostname) || !URL.canParse(`https://${url.hostname}`) || /[@:]/.test(path))
    return undefined;
  const origin = url.protocol.startsWith("http") ? url.origin : `https://${url.hostname.replace(/^(alt)?ssh\./, "")}`;
  return { web: `${origin.toLowerCase().replace("//www.", "//")}/${path.replace(/[()]/g, encodeCharacter)}`, path };
}

export interface Place {
  ref: string;
  path: string;
  line?: number;
}

export interface Host extends Repository {
  address(place: Place): string;
  /** Reads an address at a commit or at `HEAD`. */
  parse(url: string): Place | undefined;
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
  const linePart = /[#&?][^#&?]*\{line\}.*$|.\{line\}.*$/.exec(template)?.[0] ?? "";
  const filePart = template.slice(0, template.length - linePart.length);
  const toPattern = (part: string): string =>
    part
      .replace(/[.*+?^$()|[\]\\]/g, "\\$&")
      .replace("{ref}", "(?<ref>[0-9a-f]{7,64}|HEAD)")
      .replace("{path}", "(?<path>[^#?]+?)")
      .replace("{line}", "(?<line>\\d+)")
      .replace(/(?<!\])\{/g, "\\{");
  const pattern = new RegExp(`^${toPattern(filePart)}(?:${toPattern(linePart)})?$`, "i");
  return {
    ...repository,
    address: ({ ref, path, line }) =>
      (line === undefined ? filePart : template).replace(/\{(ref|path|line)\}/g, (_all, name) =>
        name === "line" ? String(line) : encodePath(name === "ref" ? ref : path),
      ),
    parse(url) {
      const { ref, path, line } = pattern.exec(url)?.groups ?? {};
      return ref && path ? { ref, path: decodePath(path), line: line ? Number(line) : undefined } : undefined;
    },
  };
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
