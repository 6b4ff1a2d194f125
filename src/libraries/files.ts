// The entries that a library finds by their files, and what a model may ask about files.
import type { Expression, LibraryCall, Search } from "./code.js";
import type { Layer, Registers, Request, Start } from "./entries.js";

/** Paths are as users see them. Tests are left out. */
export interface Files {
  /** The project's code files whose paths match, in order. None is read. */
  paths(pattern: RegExp): string[];
  /** The file that an import of this path would give, with an extension or an `index` added. */
  moduleAt(path: string): string | undefined;
  /** The names of the code files and components in a folder. */
  namesIn(folder: string): string[];
  /** What `import * as` gives of a file. */
  moduleOf(file: string): Expression | undefined;
  exportsOf(file: string | undefined): Exported[];
  /** Whether a package.json above the file names one of the packages. */
  dependsOn(file: string, packages: string[]): boolean;
  /**
   * The nearest file above this one that has one of the names, which need not be code.
   * @param isAtTop Whether to look only at the top of the project and of its packages, which costs far less.
   */
  textAbove(file: string, names: string[], isAtTop?: boolean): Settings | undefined;
  /** The texts that a config spells out under a key, such as `imports.dirs`. */
  pathsIn(config: Settings, key: string): string[];
  /** Where a package of the workspace is. It ends in a slash, or is empty. */
  folderOfPackage(name: string): string | undefined;
  /** Whether its text holds a word. It is not parsed. */
  mentions(file: string, word: string): boolean;
  /** Whether the file calls something by this name. */
  calls(file: string, name: string): boolean;
  /** Its calls of a package's method. */
  callsIn(file: string, name: string): LibraryCall[];
  /** The entries that libraries find in the files whose `routeOf` fits. */
  entries(namedAs: FileEntries["namedAs"] | undefined, fits: (route: string) => boolean): FoundEntry[];
}

export interface FoundEntry {
  exported: Exported;
  entry: ExportedEntry;
}

export interface Settings {
  /** It ends in a slash, or is empty. */
  folder: string;
  text: string;
}

export interface Exported {
  file: string;
  name: string;
  value: Expression;
  /** Such as `use server`, at the top of the file or of the function. */
  directives: string[];
}

/** One way in which a library finds entries among the exports of files. */
export interface FileEntries {
  /**
   * The path of the requests that a file may take, "" where that is not known yet, and undefined if it holds no entry.
   * It is asked of every file, so it should look at the path first.
   */
  routeOf(file: string, search: Search): string | undefined;
  /** A file is parsed only if its text matches. */
  text?: RegExp;
  /**
   * The files of a package that are read even if its tsconfig leaves them out, where it depends on one of `packages`
   * or has one of the files `configs`. With no `packages`, those are read that match `text`.
   */
  sources?: { packages?: string[]; configs?: string[]; patterns: string[] };
  /** Which symbols may name its entries: those such as `GET /orders`, those such as `job receipt`, or only a function's. */
  namedAs: "request" | "job" | "function";
  entriesOf(exported: Exported, search: Search): ExportedEntry[];
}

export interface ExportedEntry extends Pick<Registers, "kind" | "actor" | "signature" | "isNamedByLabel"> {
  starts(): Start[];
  /** For a route, what stands before it on one of the requests that it takes. */
  layersFor?(request: Request): Layer[];
  /** The part of the export that is the entry, such as a method. Default: the whole. */
  part?: Expression;
  /** The function that runs, where a package's call holds it. */
  handler?: Expression;
}
