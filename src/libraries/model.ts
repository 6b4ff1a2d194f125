// What a library model can say. Most models are a few rows.
import type { Effect } from "../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "./code.js";
import type { Declares, Registers } from "./entries.js";
import type { FileEntries } from "./files.js";
import type { Script } from "./runs.js";

export type Action = Effect["action"];
export type Change = NonNullable<Effect["change"]>;

export interface Library {
  name: string;
  family:
    | "Servers"
    | "RPC and GraphQL"
    | "Databases"
    | "Queues and events"
    | "Outgoing"
    | "Front ends"
    | "Noise"
    | "Language";
  /** A name that ends in `*` stands for all that begin so. */
  packages: string[];
  /** The lifeline of its effects. Default: the package's name. */
  system?: string;
  /** The lifeline of a value that it only hands over, such as another package's object or a platform's binding. */
  ownerOf?(value: PackageValue): string | undefined;
  /** Code that it writes into the project, known by what that exports and by a text that it holds. */
  generated?: { exports: string[]; signature: string };
  /** The first that fits a call counts. A call that none fits is drawn as that of a package with no model. */
  rows: Row[];
  /** The paths of the lists that it makes. Where one is spread, the list itself stands for its elements. */
  lists?: RegExp;
  /** The paths of data that it only carries, such as a job's. No row fits a call on that. */
  data?: RegExp;
  /** The project's functions and objects that the package puts on one of its values under this name. */
  members?(owner: PackageValue, name: string, search: Search): Expression[];
  /** What it injects for a field, or a parameter of a constructor, in a class with a decorator. */
  injects?(declaration: Expression, search: Search): Expression[];
  /** The method that gives the function that it is handed a value of this type. */
  plugins?: { method: string; type: string };
  /** Entries that it finds by their files. */
  exported?: FileEntries[];
  /** What it gives for a name that a file neither declares nor imports, or imports from one of `modules`. */
  autoImports?: { modules: string[]; find(name: string, file: string, search: Search): Expression | undefined };
  /** Entries that no single call registers, such as the resolvers in a map. */
  declared?: Declares;
  /** The method whose first argument names the entries that later calls of its chain register. */
  namesChain?: string;
  /** The paths of its own middleware that nobody would draw. */
  plumbing?: RegExp;
  tables?: Tables;
  bindings?: Bindings;
  /** Set where it covers only a part of its packages, whose other calls may register handlers. */
  isPartial?: true;
  /** Set where the project's config gives it. */
  isConfigured?: true;
}

/** The values that a platform gives to a program by name, and whose types are global. */
export interface Bindings {
  types: string[];
  /** The types whose names show that a project is for this platform. */
  signs: string[];
  /** The name of the object that holds them. */
  holder: RegExp;
  /** A pattern for the names of the files that declare them. */
  files: string;
  declaredIn(text: string): [name: string, type: string][];
}

/** The names of one table, in the code and in the database. */
export type TableNames = (string | undefined)[];

export interface Tables {
  /** The tables that the project declares. */
  all(search: Search): TableNames[];
  /** Those that the calls of a query are given, where a search would not find them all. */
  usedBy?(query: LibraryCall[]): TableNames[];
}

/** When a function that is given to a library runs. */
export type Timing =
  /** Once, before the call ends. */
  | "now"
  /** The same, but only if the call's first argument holds. */
  | "if"
  /** For each item, before the call ends. */
  | "each"
  /** When and as often as the library decides. */
  | "later"
  /** When another call, which the flow may hold, sets it off. */
  | "stored"
  | "never";

export interface Row {
  /** Names, separated by spaces. `()` is a call of the package itself or of what it returned, and `*` is any call. */
  methods: string;
  /** What the path to the receiver must match, such as `PrismaClient().order`. */
  on?: RegExp;
  /** The row is for what an effect gave back, such as a row of a table. Other rows never are. */
  onResult?: true;
  when?(call: LibraryCall): boolean;

  /** It reaches a system outside the process. */
  effect?: Action | ((call: LibraryCall) => Action | undefined);
  /** It says what a query will do, once a call that `executes` sends it. */
  verb?: Action;
  executes?: true;
  /** What a write does. Default: what the verb of its label or its name says. */
  change?(call: LibraryCall): Change | undefined;
  /** The method of a request. */
  method?(call: LibraryCall): string | undefined;
  /** It turns the insert of its chain into an upsert. */
  upserts?: true;
  /** The effect is over when the call returns. */
  isSync?: true;
  /** It starts only when somebody waits for it, so it never runs beside its caller. */
  isLazy?: true;
  /** It gives no promise for its effect, so a function that returns its result does not wait. */
  isDetached?: true;
  /** What the effect is about, where that is a constant. */
  subject?(call: LibraryCall): string | undefined;
  /** The word before the subject. Default: the method's name. */
  label?(call: LibraryCall): string | undefined;
  system?(call: LibraryCall): string | undefined;
  /** Where it sends the client. A story adds this to its label. */
  destination?(call: LibraryCall): string | undefined;

  /** It is a call or a decorator that registers an entry. */
  entry?: Registers;
  /** It is a middleware's `next`, which runs the rest of the request. */
  isNext?: true;
  /** It never returns. */
  throws?: true;
  /** It ends the process. */
  exits?: true;
  /** It is a decorator that applies the decorators that it is given. */
  composes?: true;

  /** It is there to stop the entry, wherever it is called. */
  guard?: true;
  /** It throws unless its argument holds. In the entry it is a guard, and elsewhere noise. */
  asserts?: true;
  /** Whether the middleware that it makes lets a request with no credentials through. */
  admitsAll?(call: LibraryCall): boolean;
  /** Nobody would draw it. */
  noise?: true;
  /** Default: "later". */
  callback?: Timing;
  /** What it runs of the project, or reaches by a key. These are calls from the library's lifeline. */
  runs?(call: LibraryCall, search: Search, lastOfChain: LibraryCall): Script;
  /** It calls a procedure of the project within the process. Gives that procedure, as its router holds it. */
  calls?(call: LibraryCall): Expression;
  /** What its callbacks are given. Default: values of the same package. */
  gives?(call: LibraryCall): Expression[] | undefined;
  /** What it gives back. Default: a value of the same package. */
  returns?(call: LibraryCall, search: Search): Expression | Expression[] | undefined;
  /** The function that it gives back has itself as a property under each of these names. */
  aliases?: string[];
  /** It gives the module that its argument names, as `require` does. */
  loads?: true;
  /** It is a container's. What it gives back is never the package's own, even where that is not known. */
  looksUp?: true;
  /** For such a row, the property of its owner's type argument that gives the type of each key. */
  typedBy?: string;
}

export function firstConstant(call: LibraryCall): string | undefined {
  return call.argument(0).constant();
}

export function firstArgument(call: LibraryCall): Expression {
  return call.argument(0);
}

/** What the function that it runs gives back. */
export function callbackResult(call: LibraryCall): Expression | undefined {
  return call.arguments.findLast((each) => each.isFunction())?.returned(call.parameter(0));
}
