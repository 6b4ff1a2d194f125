// Wraps and escapes text for Mermaid.

/** Both tags break a line. Only the first replaces a space, so that the original text can be read back. */
const AT_SPACE = "<br/>";
const IN_WORD = "<br>";

/** A first line that adds a line break to a condition of one word. */
export const IF_LINE = `if${AT_SPACE}`;

/** A name up to this length may overflow a narrow box, which reads better than splitting it. */
const LONGEST_IN_TITLE = 32;

const HUMP = /(?<=[a-z\d_])(?=[A-Z])/g;

/** `{{` and `{%` are escaped too: VitePress and Jekyll would evaluate them. */
function escapeLabel(text: string): string {
  return text.replace(/[#;%<>&$`"\\:ﬂ¶]|\{(?=\{)/g, entity);
}

/** A comment is not drawn, so it needs fewer escapes and stays easy to read in a diff. */
export function escapeComment(text: string): string {
  return text.replace(/[%\p{Cc}\u2028\u2029]|#(?=\d+;)|<(?=[\w/!?])|\{(?=[{#])/gu, entity);
}

function entity(character: string): string {
  return `#${character.codePointAt(0)};`;
}

export function unescapeLabel(text: string): string {
  return text
    .replaceAll(AT_SPACE, " ")
    .replaceAll(IN_WORD, "")
    .replace(/#(\d{1,5});/g, (_entity, code) => String.fromCodePoint(Number(code)))
    .trim();
}

/** Breaks at spaces. Mermaid's own wrapping would cut through the escapes. */
export function formatLabel(text: string, width: number): string {
  return wrap(text.split(/(?= )/), width);
}

/**
 * Also breaks a name or a path that is longer than `longest`: after a dot, a slash or a hyphen, or else between its
 * words.
 */
export function formatName(text: string, width: number, longest = width + 4): string {
  const split = (at: RegExp) => (part: string) => (part.length > longest ? part.split(at) : part);
  return wrap(
    text
      .split(/(?= )/)
      .flatMap(split(/(?<=\w{3}\??[./-])(?=[\w#]{3})/))
      .flatMap(split(HUMP)),
    width,
  );
}

/** Formats several lines. One that is too long breaks first before its condition. */
export function formatLines(lines: string[], width: number): string {
  return lines
    .flatMap((line) => (line.length > width ? line.split(/(?<=^throws \S+) (?=if )/) : line))
    .map((line) => formatName(line, width))
    .join(AT_SPACE);
}

/** @param parts The unbreakable parts, each with its leading space if it has one. */
function wrap(parts: string[], width: number): string {
  const count = breakLines(parts, width).length;
  // Even out the lines, so that no word is left alone on the last.
  let even = count > 1 ? Math.floor(parts.join("").length / count) : width;
  while (even < width && breakLines(parts, even).length > count) even++;
  return joinLines(breakLines(parts, Math.min(even, width)));
}

function breakLines(parts: string[], width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last !== undefined && last.trimStart().length + part.length <= width) lines[lines.length - 1] += part;
    else lines.push(part);
  }
  return lines;
}

function joinLines(lines: string[]): string {
  const joint = (line: string, index: number): string => (index === 0 ? "" : line.startsWith(" ") ? AT_SPACE : IN_WORD);
  return lines.map((line, index) => joint(line, index) + escapeLabel(line.trimStart())).join("");
}

/**
 * Breaks a box's title to fit a box that is `span` lifelines wide. Mermaid 11 wraps a title that has no line break
 * by itself, and then cuts words and escapes in two, so a title that it might cut gets a break in any case.
 */
export function formatTitle(text: string, span: number, isCondition: boolean): string {
  const title = span < 2 ? formatName(text, 17, LONGEST_IN_TITLE) : formatName(text, 36);
  const mayBeCut = title.split(" ").some((word) => widthOf(word) > (span < 2 ? 74 : 210));
  if (title.includes("<br") || !mayBeCut) return title;
  const middle = (pattern: RegExp): number | undefined =>
    [...text.matchAll(pattern)]
      .map(({ index }) => index)
      .toSorted((a, b) => Math.abs(a - text.length / 2) - Math.abs(b - text.length / 2))[0];
  if (isCondition && !text.includes(" ")) return IF_LINE + title;
  const cut = middle(/ /g) ?? middle(/(?<=\w\.)(?=[\w#])/g) ?? middle(HUMP) ?? middle(/(?<=.)(?=.)/gu)!;
  return joinLines([text.slice(0, cut), text.slice(cut)]);
}

/** A word's rough width in pixels. Mermaid 11 measures an escape in its internal form, which is longer. */
function widthOf(word: string): number {
  const pixels = (letter: string): number =>
    /[fijlrt.,!|()[\]']/.test(letter) ? 4.5 : /[^ -~]|[mwMW@]/.test(letter) ? 15 : /[A-Z]/.test(letter) ? 11.5 : 9;
  return [...word.replace(/#\d+;/g, "#######")].reduce((sum, letter) => sum + pixels(letter), 0);
}
