// Text as Mermaid needs it: short, broken into lines, and unable to act as syntax.
import { oneLine } from "../base/words.js";

const LONGEST_CONDITION = 60;

export function escapeLabel(text: string): string {
  return text.replace(/[#;%<>&$`"\\:ﬂ¶]/g, (character) => `#${character.codePointAt(0)};`);
}

export function unescapeLabel(text: string): string {
  return text
    .replaceAll("<br/>", " ")
    .replace(/#(\d{1,5});/g, (_entity, code) => String.fromCodePoint(Number(code)))
    .trim();
}

/** Breaks at spaces. Mermaid's own wrapping would cut through the escapes. */
export function formatLabel(text: string, width: number): string {
  const words = oneLine(text).split(" ");
  const lines = breakLines(words, width);
  // Lines of even length leave no word alone on the last.
  const even = breakLines(words, Math.ceil(words.join(" ").length / lines.length) + 4);
  return (even.length === lines.length ? even : lines).map(escapeLabel).join("<br/>");
}

function breakLines(words: string[], width: number): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/**
 * Breaks a box's label to fit a box that is `span` lifelines wide. Mermaid 11 wraps a label that has no line break
 * by itself, and then cuts words and escapes in two, so a label that it might wrap gets a break in any case.
 */
export function formatCondition(text: string, span: number): string {
  const width = span < 2 ? 18 : 20 * span;
  const breakable = text.replace(/\S+/g, (word) =>
    word.length > width + 4 ? word.replace(/(?<=\w{5}\??\.)(?=[\w#]{4})/g, " ") : word,
  );
  const label = formatLabel(breakable, width).replace(/(?<=\w\.) (?=[\w#])/g, (space) =>
    breakable === text ? space : "",
  );
  const mayBeCut = label.split(" ").some((word) => widthOf(word) > Math.max(74, 200 * span - 70));
  if (label.includes("<br/>") || !mayBeCut) return label;
  return label.includes(" ") ? label.replace(/ (?=\S*$)/, "<br/>") : `${label}<br/>`;
}

/** Roughly, in pixels. Mermaid 11 measures an escape in an inner form, which is longer. */
function widthOf(word: string): number {
  const pixels = (letter: string): number =>
    /[fijlrt.,!|()[\]']/.test(letter) ? 4.5 : /[^ -~]|[mwMW@]/.test(letter) ? 15 : /[A-Z]/.test(letter) ? 11.5 : 9;
  return [...word.replace(/#\d+;/g, "#######")].reduce((sum, letter) => sum + pixels(letter), 0);
}

/** Long source loses its arguments, then its `this.`, then its end. Words that somebody chose are left whole. */
export function shortenCondition(condition: string): string {
  if (!/[()=!&|<>]|\w\.\w/.test(condition)) return condition;
  const cuts = [
    (text: string) => text.replace(/^for each .*? of (?=.)/, "for each of "),
    (text: string) => text.replace(/(?<=[\w\]])\((?:[^()]|\((?:[^()]|\([^()]*\))*\))+\)/g, "(…)"),
    (text: string) => text.replace(/\b(this\.|await )/g, ""),
    (text: string) =>
      text.replace(/(?<![\w"./])(?:[\w#]+\??\.){2,}(?=[\w#])/g, (path) => /[\w#]+\??\.$/.exec(path)![0]),
    (text: string) => text.replace(/(?<![\w"./])\w{6,}\??\.(?=\w{4,}(?![\w(]))(?!length|size)/g, "…"),
    (text: string) =>
      `${[...text]
        .slice(0, LONGEST_CONDITION - 1)
        .join("")
        .replace(/(?<=.{24}) \S*$/, " ")}…`,
  ];
  return cuts.reduce((text, cut) => (text.length > LONGEST_CONDITION ? cut(text.slice(0, 1000)) : text), condition);
}
