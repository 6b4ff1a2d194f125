// The config with its defaults. Parsing it is in `load.ts`, whose libraries are slow to load.
import fs from "node:fs";
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { readText, withoutBom } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Settings } from "./schema.js";

type Defaulted = "title" | "pages" | "newPages" | "site" | "excerpts" | "external" | "view" | "terms";

export interface Config extends Omit<Settings, Defaulted>, Required<Pick<Settings, Defaulted>> {
  /** The project's folder, as a real absolute path. */
  root: string;
  /** With no `pages` in the config, Markdown files elsewhere in the project are searched for markers. */
  searchesPages: boolean;
  /** Whether stories are chosen afresh, whatever their pages record. Only `build --refit` sets it. */
  refit?: boolean;
}

export interface Manifest {
  name?: string;
  version?: string;
  repository?: string | { url?: string; directory?: string };
  bin?: unknown;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
}

/** @param root A real absolute path. */
export function withDefaults(root: string, settings: Settings): Config {
  const manifest = readManifest(root, ".");
  const published = typeof manifest.repository === "string" ? { url: manifest.repository } : manifest.repository;
  return {
    ...settings,
    root,
    title: settings.title ?? manifest.name ?? "Flows",
    repository: settings.repository ?? (published?.url || undefined),
    directory: settings.directory ?? published?.directory,
    pages: settings.pages ?? ["README.md", "{docs,content}/**/*.{md,mdx}"],
    searchesPages: settings.pages === undefined,
    newPages: settings.newPages ?? "content",
    site: settings.site ?? "site",
    excerpts: settings.excerpts ?? false,
    external: settings.external ?? {},
    view: settings.view ?? {},
    terms: settings.terms ?? {},
  };
}

export function configText(root: string): string {
  if (fs.existsSync(path.join(root, CONFIG_FILE))) return withoutBom(readText(root, CONFIG_FILE, LIMITS.pageBytes));
  if (fs.existsSync(path.join(root, "seqdoc.yml"))) {
    throw new SeqdocError(`Rename this file to ${CONFIG_FILE}.`, { file: "seqdoc.yml" });
  }
  return "";
}

export function readManifest(root: string, folder: string): Manifest {
  const file = path.posix.join(folder, "package.json");
  if (!fs.existsSync(path.resolve(root, file))) return {};
  const text = withoutBom(readText(root, file, LIMITS.pageBytes));
  try {
    return JSON.parse(text) ?? {};
  } catch (error) {
    throw new SeqdocError(`This is not valid JSON: ${(error as Error).message}`, { file });
  }
}
