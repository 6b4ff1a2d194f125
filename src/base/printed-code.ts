// Withholds secrets from code that is only text: a condition on an earlier page, or a key of a view.
import { looksHarmless } from "./harmless.js";
import { isSecretName, runsCommand, takesSecret } from "./secret-names.js";
import { shownText, WITHHELD } from "./secrets.js";

/** Matches a string (which may be cut short), a regular expression, a long number, or a long key of an object. */
const LITERAL =
  /"(?:\\.|[^"\\])*"?|`[^`]*`?|(?<!\w)'[^']*'|(?<![\w)\]])\/(?! )(?:\\.|\[[^\]]*\]|[^/\\[])+\/[a-z]*(?=[.),]|$)|(?<![\w$.])\d{3,}n?\b|(?<=[{,] )[\w-]{12,}(?=[:,]| })/g;
/** Matches the text before a literal that is a key, as in `headers["token"]`, or a bound or a type's name. */
const BEFORE_KEY = /([\w)\]]\[|\b(get\w*|header|query|param)\(|[<>]=? |typeof \S+ [!=]==? )$/;
/** Matches a name that ends a path, or whose method is called. */
const LAST_NAME = /[\w$]+(?![\w$]|(\[[^\]]*\])?\??\.[\w$]+(?![\w$(]))\(?/g;
const SENDS_AS_IS = /\b(headers|params|env): \{|env\.\w*KEY\b|"--?[a-z][\w-]*", "[^-]/;

/**
 * Withholds secrets from printed code. Having no syntax tree, it withholds every literal in a test that has a secret's
 * name or a command.
 */
export function shownCode(code: string): string {
  const isKey = (literal: string, index: number): boolean =>
    BEFORE_KEY.test(code.slice(Math.max(0, index - 80), index)) || code.startsWith(" in ", index + literal.length);
  const withoutValues = code.replace(LITERAL, (literal, index) =>
    isKey(literal, index) ? literal : " ".repeat(literal.length),
  );
  const ends = [0, ...Array.from(withoutValues.matchAll(/&&|\|\|/g), ({ index }) => index), code.length];
  const tests = ends.slice(1).map((end, at) => {
    const [start, test] = [ends[at]!, code.slice(ends[at], end)];
    const names = withoutValues.slice(start, end).replaceAll("-", "_").match(LAST_NAME) ?? [];
    const hasSecret =
      SENDS_AS_IS.test(test) ||
      names.some((name) => isSecretName(name) || (name.endsWith("(") && (takesSecret(name) || runsCommand(name)))) ||
      /[?=]" \+ "/.test(test);
    return test.replace(LITERAL, (literal, index) =>
      shownLiteral(literal, hasSecret && !isKey(literal, start + index)),
    );
  });
  return tests.join("");
}

function shownLiteral(literal: string, isBesideSecret: boolean): string {
  if (/^\d+n?$/.test(literal)) return isBesideSecret || literal.length > 13 ? WITHHELD : literal;
  if (/^[\w-]/.test(literal)) return looksHarmless(literal) ? literal : `"${WITHHELD}"`;
  const quote = literal[0]!;
  const text =
    quote === "/" ? spelledBy(literal) : literal.replace(/^.|["'`]$|\\(?=")/g, "").replace(/\$\{[^}]*\}/g, "\uE000");
  const isShown = !/[\p{L}\p{N}]/u.test(text) || (!isBesideSecret && shownText(text) === text);
  return isShown ? literal : quote + WITHHELD + quote;
}

/** Whether `text` is `shown` with something in place of each part that is withheld. */
export function fillsIn(text: string, shown: string): boolean {
  // A template that is withheld whole is printed as a string.
  const [whole, pattern] = [text, shown].map((each) => each.replaceAll("`", '"')) as [string, string];
  const [first = "", ...parts] = pattern.split(WITHHELD);
  const last = parts.pop();
  if (last === undefined || !whole.startsWith(first)) return false;
  let rest = whole.slice(first.length);
  for (const part of parts) {
    if (!rest.includes(part)) return false;
    rest = rest.slice(rest.indexOf(part) + part.length);
  }
  return rest.endsWith(last);
}

/** The literal characters of a regular expression, with a space for each piece of syntax. */
export function spelledBy(pattern: string): string {
  return pattern
    .replace(/^\/|\/\w*$/g, "")
    .replace(
      /\\[pu]\{.*?\}|\\u\w{4}|\\x\w\w|\\\w|\[(\\.|[^\]])*\]|\{[\d,]+\}|\(\?(<\w+>|<?[:=!])|(?<!\\)[\^$()|*+?]/g,
      " ",
    )
    .replace(/\\(.)/g, "$1")
    .replace(/ -+/g, " ");
}
