// Decides which strings of the source may be shown.
import { looksHarmless } from "./harmless.js";
import { isNamedForSecret, isSecretName } from "./secret-names.js";

/** The placeholder for withheld text. */
export const WITHHELD = "…";

// A longer text is withheld whole. In a template, each expression counts as one private-use character (from U+E000).

const LONGEST_TEXT = 200;

/** Matches a name that is followed by its value, as in `password: x`, `"token":"x"`, `Bearer x` or `secret is x`. */
const NAMED_VALUE =
  /([\w-]+)(?:["']?\s*=|["']\s*:|:\s|\s+is\s(?!\s*(\w+(ed|ing)|(in)?(valid|correct)|not?|too|empty|wrong|weak)\b))\s*(?=\S)|\b(?:bearer|identified by)\s+(?=\S)/gi;
/** Matches a command's option, or a quoted value in SQL or JSON. */
const OPTION_OR_QUOTE = /\s--?[a-z]|[=(,:]\s*["'][^"']/i;
const SUBCOMMAND = /^[a-z][a-z-]{1,19}$/;
/** These programs take data, not a subcommand, as their first argument. */
const HAS_NO_SUBCOMMAND = /(^|\/)(echo|printf|sshpass|htpasswd|passwd|login|export|set)$/;

/**
 * What may be shown of a string of the source. Every label, condition, comment and subject passes through here.
 *
 * It allows what looks like words, names, paths and short keys, and puts `…` in place of the rest. So a text that is
 * harmless comes back as it is. An address keeps its host and the words of its path, and a command its subcommand.
 *
 * @param beside The name of what the string is given to or compared with, such as a guard. Beside a secret's name,
 * as in `requireApiKey("letmein")`, nothing is shown.
 */
export function shownText(text: string, beside?: string): string {
  if (!/[\p{L}\p{N}]/u.test(text)) return text;
  if (text.length > LONGEST_TEXT || (beside !== undefined && isNamedForSecret(beside))) return WITHHELD;
  if (/\d{4}([ -]\d{4}){2}/.test(text) && !text.includes("/")) return WITHHELD;
  const named = [...text.matchAll(NAMED_VALUE)].find(([, name]) => name === undefined || isSecretName(name));
  const value = named && text.slice(named.index + named[0].length);
  const hasValue = value !== undefined && /[\p{L}\p{N}]/u.test(value);
  const start = hasValue ? text.slice(0, -value.length) : text;
  if (OPTION_OR_QUOTE.test(start)) return shownCommand(text);
  const parts = start.split(/(\s+)/);
  const shown = parts.map(shownWord);
  // What follows a withheld word may be more of the same secret.
  const first = shown.findIndex((part, index) => part !== parts[index]);
  if (first >= 0) return shown.slice(0, first + 1).join("");
  return hasValue ? start + WITHHELD : text;
}

/** Like `shownText`, for a call's subject. The result is undefined if the whole text is withheld. */
export function shownSubject(text: string | undefined, beside?: string): string | undefined {
  const shown = text === undefined ? undefined : shownText(text, beside);
  return shown === WITHHELD ? undefined : shown;
}

/** As `shownText`, for a line that is known to be a command: the program and its subcommand, as in `git push …`. */
export function shownCommand(line: string): string {
  const [program = "", next, ...rest] = line.trim().split(/\s+/);
  if (program.includes("=") || shownWord(program) !== program) return WITHHELD;
  if (next === undefined) return line;
  if (!isSubcommand(program, next)) return `${program} ${WITHHELD}`;
  return rest.length > 0 ? `${program} ${next} ${WITHHELD}` : line;
}

export function isSubcommand(program: string, word: string): boolean {
  return SUBCOMMAND.test(word) && looksHarmless(word) && !HAS_NO_SUBCOMMAND.test(program);
}

function shownWord(word: string): string {
  if (/^[.~\uE000-\uF8FF]*\/|\/\/|^[\w.-]+\.[a-z]+(:\d+)?\/|^[^?]*\?[\w[\]-]+=/.test(word)) return shownAddress(word);
  // A single setting such as `charset=utf-8` may be shown. Several would be a query or a connection string.
  const [, name, value] = /^([\w.-]+)=([^=&;]*)$/.exec(word) ?? [];
  const isSetting = name !== undefined && name.length <= 20 && !/key$|code$/i.test(name) && name !== name.toUpperCase();
  const isOption = /^-[a-z]\w{3}/i.test(word);
  return !isOption && (isSetting ? [name, value!] : [word]).every(looksHarmless) ? word : WITHHELD;
}

function shownAddress(address: string): string {
  // Remove credentials first, since a password may contain an unescaped slash or question mark.
  const open = address.replace(/(?<=^[^/]*\/\/)([^/]*|[^/]*:(?!\d+\/).*)@/, `${WITHHELD}@`);
  const [, origin = "", path = "", query = ""] = /^([^/?]*\/\/[^/?#;]*)?(.*?)([?#;][^/].*)?$/.exec(open)!;
  const [, scheme = "", host = "", port = ""] = /^(.*\/\/(?:…@)?)?(\[.*\]|[^:]*)(.*)$/.exec(origin)!;
  const isPort = /^(:(\d{1,5}|[\uE000-\uF8FF])?[\uE000-\uF8FF]*)?$/.test(port);
  const server = looksHarmless(scheme.replace(/…@$/, "")) && isPort ? scheme + shownParts(host, ".") + port : WITHHELD;
  return server + shownParts(path, "/") + (/[\p{L}\p{N}]/u.test(query) ? query[0] + WITHHELD : query);
}

function shownParts(text: string, separator: string): string {
  let isPastToken = false;
  return text
    .split(separator)
    .map((part) => {
      // After a token, withhold any part with a digit, since a webhook's URL often has several keys and some are short.
      const isToken = !looksHarmless(part) || (isPastToken && /\d/.test(part) && !/^v\d$/.test(part));
      isPastToken ||= isToken;
      return isToken ? WITHHELD : part;
    })
    .join(separator);
}
