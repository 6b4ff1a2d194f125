// Every file of the project that goes into the site is read through here.
import fs from "node:fs";
import path from "node:path";
import { isInside } from "../base/files.js";

export const IMAGE_NAME = /\.(png|jpe?g|gif|svg|webp|avif|ico)$/i;

/** The real path of a file, unless it is missing or, by its name or through a link, outside the project. */
export function fileInProject(root: string, file: string): string | undefined {
  const named = path.resolve(root, file);
  if (!isInside(root, named) || !fs.existsSync(named)) return undefined;
  const real = fs.realpathSync(named);
  return isInside(root, real) && fs.statSync(real).isFile() ? real : undefined;
}

/**
 * Reads an image. Its real path must have an image's name too, since a link named like an image may lead to a source
 * file.
 */
export function readImage(root: string, file: string): Buffer | undefined {
  const real = fileInProject(root, file);
  return real && IMAGE_NAME.test(file) && IMAGE_NAME.test(real) ? fs.readFileSync(real) : undefined;
}
