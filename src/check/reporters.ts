import path from "node:path";
import { folderInRepository } from "../base/files.js";
import { oneLine } from "../base/words.js";
import type { Finding } from "./finding.js";

export const REPORTERS = {
  text: (findings: Finding[]): string =>
    findings.map(({ file, line, message, rule }) => oneLine(`${file}:${line}: ${message} [${rule}]`)).join("\n"),
  json: (findings: Finding[]): string => JSON.stringify({ findings }, undefined, 2),
  github: (findings: Finding[]): string => findings.map(annotation).join("\n"),
};

function annotation({ file, line, rule, message }: Finding): string {
  const escape = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);
  return `::error file=${escape(fromRepositoryTop(file), /[%\r\n:,]/g)},line=${line},title=seqdoc ${rule}::${escape(message, /[%\r\n]/g)}`;
}

/** GitHub places an annotation by its path in the repository, of which the project may be a folder. */
function fromRepositoryTop(file: string): string {
  return path.posix.join(folderInRepository(process.cwd()) ?? "", file);
}
