import path from "node:path";
import { folderInRepository, hashOf } from "../base/files.js";
import { oneLine } from "../base/words.js";
import type { Finding } from "./finding.js";

/** The most error annotations that GitHub shows for one step. */
const MOST_ANNOTATIONS = 10;

export const REPORTERS = {
  text,
  json: (findings: Finding[]): string => JSON.stringify({ findings }, undefined, 2),
  github,
};

function text(findings: Finding[]): string {
  return findings.map(({ file, line, message, rule }) => oneLine(`${file}:${line}: ${message} [${rule}]`)).join("\n");
}

function github(findings: Finding[]): string {
  if (findings.length <= MOST_ANNOTATIONS) return findings.map(annotation).join("\n");
  const rest = findings.slice(MOST_ANNOTATIONS - 1);
  // Turn workflow commands off, so that the runner cannot take a finding's text for one.
  const token = hashOf(text(rest));
  return [
    ...findings.slice(0, MOST_ANNOTATIONS - 1).map(annotation),
    `::error title=seqdoc::${rest.length} more findings are in the log of this step.`,
    `::stop-commands::${token}`,
    text(rest),
    `::${token}::`,
  ].join("\n");
}

function annotation({ file, line, rule, message }: Finding): string {
  const escape = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  return `::error file=${escape(fromRepositoryTop(file), /[%\r\n:,]/g)},line=${line},title=seqdoc ${rule}::${escape(message, /[%\r\n]/g)}`;
}

/** A file's path in the repository, which GitHub needs for an annotation. The project may be in a subfolder. */
function fromRepositoryTop(file: string): string {
  return path.posix.join(folderInRepository(process.cwd()) ?? "", file);
}
