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
  /** A name that ends in `*` matches every package with that prefix. */
  packages: string[];
  /** The lifeline of its effects. Default: the package's name. */
  system?: string;
  /** The lifeline of a value that it only passes on, such as another package's object or a platform's binding. */
  ownerOf?(value: PackageValue): string | undefined;
  /** Recognises the code that it generates in the project, by its exports and by a string that it contains. */
  generated?: { exports: string[]; signature: string };
  /** The first row that matches a call is used. A call that none matches is drawn as if the package had no model. */
  rows: Row[];
  /** The paths of the lists that it makes. Where one is spread, the list itself stands for its elements. */
  lists?: RegExp;
  /** The paths of data that it only carries, such as a job's. No row matches a call on such data. */
  data?: RegExp;
  /** The project's functions and objects that the package puts on one of its values under this name. */
  members?(owner: PackageValue, name: string, search: Search): Expression[];
  /** What it injects for a field, or a parameter of a constructor, in a class with a decorator. */
  injects?(declaration: Expression, search: Search): Expression[];
  /** The method that passes a value of this type to the function that it is given. */
  plugins?: { method: string; type: string };
  /** Entries that it finds by their files. */
  exported?: FileEntries[];
  /** What it gives for a name that a file neither declares nor imports, or imports from one of `modules`. */
  autoImports?: { modules: string[]; find(name: string, file: string, search: Search): Expression | undefined };
  /** Entries that no single call registers, such as the resolvers in a map. */
  declared?: Declares;
  /** The method whose first argument names the entries that later calls of its chain register. */
  namesChain?: string;
  /** The paths of its own middleware that is not worth drawing. */
  plumbing?: RegExp;
  tables?: Tables;
  bindings?: Bindings;
  /** Set where it covers only a part of its packages, whose other calls may register handlers. */
  isPartial?: true;
  /** Set where the project's config gives it. */
  isConfigured?: true;
}

/** The values that a platform provides to a program by name, and whose types are global. */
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
  /** The tables that a query's calls are given, for when a search would not find them all. */
  usedBy?(query: LibraryCall[]): TableNames[];
}

/** When a function that is given to a library runs. */
export type Timing =
  /** Once, before the call ends. */
  | "now"
  /** Like `now`, but only if the call's first argument is true. */
  | "if"
  /** For each item, before the call ends. */
  | "each"
  /** When and as often as the library decides. */
  | "later"
  /** When another call, which may be in the flow, triggers it. */
  | "stored"
  | "never";

export interface Row {
  /** Names, separated by spaces. `()` is a call of the package itself or of what it returned, and `*` is any call. */
  methods: string;
  /** What the path to the receiver must match, such as `PrismaClient().order`. */
  on?: RegExp;
  /** The row matches calls on an effect's result, such as a table's row. Other rows never do. */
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
  /** It starts only when it is awaited, so it never runs in the background. */
  isLazy?: true;
  /** It returns no promise for its effect, so a function that returns its result does not wait. */
  isDetached?: true;
  /** What the effect is about, where that is a constant. */
  subject?(call: LibraryCall): string | undefined;
  /** In place of `subject` and `change`, where only the project's declarations tell which table it is about. */
  table?(call: LibraryCall, search: Search): { subject?: string; change?: Change } | undefined;
  /** The word before the subject. Default: the method's name. */
  label?(call: LibraryCall): string | undefined;
  system?(call: LibraryCall): string | undefined;
  /** Where it redirects the client, or the status that it answers with. A story adds this to its label. */
  detail?(call: LibraryCall): string | undefined;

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

  /** It is a guard, wherever it is called. */
  guard?: true;
  /** It throws unless its argument holds. In the entry it is a guard, and elsewhere noise. */
  asserts?: true;
  /** Whether the middleware that it makes lets a request with no credentials through. */
  admitsAll?(call: LibraryCall): boolean;
  /** It is not worth drawing. */
  noise?: true;
  /** Default: "later". */
  callback?: Timing;
  /** The project's code that it runs, or reaches by a key. These are drawn as calls from the library's lifeline. */
  runs?(call: LibraryCall, search: Search, lastOfChain: LibraryCall): Script;
  /** For a call of one of the project's procedures within the process, that procedure as its router holds it. */
  calls?(call: LibraryCall): Expression;
  /** What its callbacks are given. Default: values of the same package. */
  gives?(call: LibraryCall): Expression[] | undefined;
  /** What it gives back. Default: a value of the same package. */
  returns?(call: LibraryCall, search: Search): Expression | Expression[] | undefined;
  /** The function that it gives back has itself as a property under each of these names. */
  aliases?: string[];
  /** It gives the module that its argument names, as `require` does. */
  loads?: true;
  /** It looks a value up in a container. Its result is never the package's own value, even if it is not known. */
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

/** The result of the callback that a call runs. */
export function callbackResult(call: LibraryCall): Expression | undefined {
  return call.arguments.findLast((each) => each.isFunction())?.returned(call.parameter(0));
}

/** The members that a value's path ends in: `post` and `create` for `createClient().post.create`. */
export function lastMembers({ path }: PackageValue): string[] {
  return /(\.[\w$-]+)*$/.exec(path)![0].split(".").slice(1);
}
