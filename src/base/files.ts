import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { SeqdocError } from "./error.js";

export function toPosix(native: string): string {
  return native.split(path.sep).join("/");
}

export function relativePath(from: string, to: string): string {
  return toPosix(path.relative(from, to));
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** `folder` and each folder above it. */
export function* foldersUp(folder: string): Generator<string> {
  yield folder;
  if (path.dirname(folder) !== folder) yield* foldersUp(path.dirname(folder));
}

/** The root of the git repository that contains `folder`, found without running git. */
export function gitTop(folder: string): string | undefined {
  return [...foldersUp(folder)].find((each) => fs.existsSync(path.join(each, ".git")));
}

/** The path of `folder` from the root of its repository. */
export function folderInRepository(folder: string): string | undefined {
  const top = gitTop(folder);
  return top && relativePath(top, folder);
}

/** Removes what killed processes left in a folder. The pattern's first group is the process's id. */
export function removeAbandoned(folder: string, temporary: RegExp): void {
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const pid = temporary.exec(name)?.[1];
    if (pid && hasEnded(Number(pid))) fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "EPERM";
  }
}

export function hashOf(content: string | Uint8Array): string {
  return createHash("sha1").update(content).digest("base64url");
}

/** Reads a file of the project that is at most `limit` bytes of UTF-8. A byte-order mark stays in the text. */
export function readText(root: string, file: string, limit: number): string {
  const native = path.resolve(root, file);
  if (fs.statSync(native).size > limit) throw tooLarge(file, limit);
  return decodeStrictly(fs.readFileSync(native), file, "utf-8");
}

function decodeStrictly(bytes: Uint8Array, file: string, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    const lossy = new TextDecoder(encoding).decode(bytes);
    const line = lineAt(lossy, lossy.indexOf("\uFFFD"));
    throw new SeqdocError("This file is not UTF-8. Save it as UTF-8.", { file, line });
  }
}

export function tooLarge(file: string, limit: number): SeqdocError {
  return new SeqdocError(`This file is over the limit of ${limit / 2 ** 20} MB. Split it, or leave it out.`, { file });
}

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, "");
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

export function lineAt(text: string, offset: number): number {
  return splitLines(text.slice(0, offset)).length;
}

/**
 * Decodes a source as the compiler does: as UTF-16 if a byte-order mark says so, and otherwise as UTF-8.
 * @param file If given, invalid bytes throw an error that names this file.
 */
export function decodeSource(bytes: Uint8Array, file?: string): string {
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  return file ? withoutBom(decodeStrictly(bytes, file, encoding)) : new TextDecoder(encoding).decode(bytes);
}

/** Lists a folder. One that cannot be read, such as a container's volume, counts as empty. */
export function readFolder(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
