// The entries that a library finds by their files, and what a model may ask about files.
import type { Expression, LibraryCall, Search } from "./code.js";
import type { Layer, Registers, Request, Start } from "./entries.js";

/** What a model may ask about files. Paths are as users see them, and tests are left out. */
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
   * The nearest file above this one that has one of the names. It need not be code. With `isAtTop`, only the roots of
   * the project and of its packages are searched, which is much faster.
   */
  textAbove(file: string, names: string[], isAtTop?: boolean): Settings | undefined;
  /** The string literals that a config has under a key, such as `imports.dirs`. */
  pathsIn(config: Settings, key: string): string[];
  /** Where a package of the workspace is. It ends in a slash, or is empty. */
  folderOfPackage(name: string): string | undefined;
  /** Whether its text holds a word. It is not parsed. */
  mentions(file: string, word: string): boolean;
  /** Whether the file calls something by this name. */
  calls(file: string, name: string): boolean;
  /** Its calls of a package's method. */
  callsIn(file: string, name: string): LibraryCall[];
  /** The entries that libraries find in the files whose `routeOf` satisfies `fits`. */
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
   * The path that a file may serve. It is "" if that is not known yet, and `undefined` if the file holds no entry. It
   * is called for every file, so it should test the file's path first.
   */
  routeOf(file: string, search: Search): string | undefined;
  /** A file is parsed only if its text matches. */
  text?: RegExp;
  /**
   * The files to read even if their package's tsconfig leaves them out. It applies to a package that depends on one of
   * `packages` or has one of the files `configs`. With no `packages`, the files that match `text` are read.
   */
  sources?: { packages?: string[]; configs?: string[]; patterns: string[] };
  /** The form of the symbols that name its entries: `GET /orders`, `job receipt`, or only a function's name. */
  namedAs: "request" | "job" | "function";
  entriesOf(exported: Exported, search: Search): ExportedEntry[];
}

export interface ExportedEntry extends Pick<Registers, "kind" | "actor" | "signature" | "isNamedByLabel"> {
  starts(): Start[];
  /** For a route, the layers that run before it for one request. */
  layersFor?(request: Request): Layer[];
  /** The part of the export that is the entry, such as a method. Default: the whole. */
  part?: Expression;
  /** The function that runs, if the export wraps it in a package's call. */
  handler?: Expression;
}
