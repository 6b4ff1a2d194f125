// The project's code, as a model sees it. Nothing is worked out until it is asked for, and nothing needs a package's types.
import type { Condition } from "../flow/conditions.js";
import type { Signature } from "./entries.js";
import type { DecoratedFact } from "./facts.js";
import type { Files } from "./files.js";
import type { Library } from "./model.js";

/** An expression or a declaration, in the run that reached it. */
export interface Expression {
  /** False for an argument or a property that is known to be absent. */
  isGiven(): boolean;
  /** Whether something is known of its value. */
  isKnown(): boolean;
  /** Its value, if that is one known string or number. */
  constant(): string | undefined;
  /** Whether it is sure to be `false`, or `true`. */
  isFalse(): boolean;
  isTrue(): boolean;
  /** Its value, if that is one regular expression. */
  pattern(): RegExp | undefined;
  /** The class or the method of a route that it is sure to be. */
  fact(): DecoratedFact | undefined;
  /** Its text, with `:name` for each part that is not constant: `/loans/:id`. */
  template(): string | undefined;
  /** Whether it is sure to be a text or a `URL`, even where its value is not known. */
  isText(): boolean;
  /** What the source calls it: the class that it is, or else the variable, property or factory that gives it. */
  name(): string | undefined;
  /** The function that gives it, where it is written as a call. */
  factoryName(): string | undefined;
  /** For one function of the project, its own name, or else that of the only function of the project that it calls. */
  taskName(): string | undefined;
  property(name: string): Expression;
  /** The properties that an object is written with, the exports of a module, or the methods of an instance. */
  members(): Member[];
  /** The module of the project whose path is written in it, as in `require.resolve("./jobs")`. */
  module(): Expression;
  /** What this attribute is given, wherever JSX renders this value of a package or a member of it. */
  attribute(name: string): Expression;
  /** The items of a list, or else the expression itself. */
  elements(): Expression[];
  /** False for an element that its list may lack, such as one that is pushed, or spread from one of two lists. */
  isSureElement(): boolean;
  /** For such an element, what must hold for it to be there in this run. */
  conditionInList(): Condition | undefined;
  /** Whether it may be a function of the project. */
  isFunction(): boolean;
  /** Whether it may be a class of the project. */
  isClass(): boolean;
  /** Whether it may be an object, an instance or a list of the project. */
  isObject(): boolean;
  /** For a class of the project, any instance of it. */
  instance(): Expression;
  /** For an instance of the project, its class. */
  class(): Expression;
  /** A list of any number of it. */
  list(): Expression;
  /** For a list of the project, a list of any of its elements, in any order. Anything else gives nothing. */
  selection(): Expression;
  /** For a list of the project, any one of its elements. Anything else gives nothing. */
  element(): Expression;
  /** The static methods of a class of the project, those that it inherits first. */
  staticMethods(): Expression[];
  /** The classes that are the type arguments of what a class of the project extends. */
  baseTypeArguments(): Expression[];
  /** For an instance that extends a class of a package, what that class's constructor is given. */
  baseArguments(): Expression[];
  /** What calling it gives. */
  returned(...args: Expression[]): Expression;
  /** The values of packages that it may be. */
  origins(): PackageValue[];
  /** Whether it can be nothing but a value of a package, if it is not absent or empty. */
  isOfPackages(): boolean;
  /** The decorators of packages that stand on it, top first, with those that the project's own decorators apply. */
  decorators(): LibraryCall[];
  /** The same, with whether each is sure to be applied. One with no call stands for code that may do anything. */
  appliedDecorators(): { call?: LibraryCall; isSure: boolean }[];
  /** The names of those that are written with no call: `@BeforeSave`. */
  bareDecorators(): string[];
  /** For a class or an instance, its methods, with those that it inherits. */
  methods(): Expression[];
  /** For a function its parameters, and for a class those of its constructor. */
  parameters(): Expression[];
  /** For a class or an instance, its class and then those of the project that this extends. */
  lineage(): Expression[];
  /** For a class, those of the project that extend it by name. */
  heirs(): Expression[];
  /** For a parameter or a field, the class that its annotation names. */
  type(): Expression;
  /** The class in whose text or decorators it is written. */
  within(): Expression;
  /** Whether the two may be one object when the code runs. */
  mayBe(other: Expression): boolean;
}

export interface Member {
  name: string;
  value: Expression;
  /** The path of the file that it is written in. */
  file: string;
}

/** A value that comes from a package, and the way from the import to it. */
export interface PackageValue {
  package: string;
  /** The models of its package, the project's own first. */
  libraries: Library[];
  /** Set where the import is one of the project's own code, and leads to no file. */
  isUnresolved: boolean;
  /** Such as `PrismaClient().order`. A call, a `new` and a type annotation all add `()`, and a callback's parameter `.#0`. */
  path: string;
  /** The calls on that way, the first one first. */
  calls: LibraryCall[];
  /** The class of the project, or its instance, that inherits it. */
  heir?: Expression;
  /** The field or parameter whose type annotation names it, and the classes that are that type's arguments. */
  annotated?: { declaration: Expression; typeArguments: Expression[] };
  isModelled: boolean;
  /** Whether both ways start from one object: the result of one first call, or one parameter. */
  isOfSameObject(other: PackageValue): boolean;
}

export interface LibraryCall {
  /** The method, the export, or `()` where a value is called that has no name in the package. */
  name: string;
  receiver: PackageValue;
  arguments: Expression[];
  /** One that is not there is not given. */
  argument(index: number): Expression;
  /** The package's value that it gives to its callbacks at this place. */
  parameter(index: number): Expression;
  /** The classes that are its type arguments. */
  typeArguments: Expression[];
  isNew: boolean;
  /** Whether the code shows that it gives a promise: it is awaited, returned by an async function, or given `.then`. */
  isPromised: boolean;
  /** False where its result is only returned, which an async function may do with any value. */
  isAwaited: boolean;
  /** The path of the file that it is written in. */
  file(): string;
  /** Whether both are one call of the source, in whatever run. */
  isWrittenAs(other: LibraryCall): boolean;
  destination(): Destination;
  /** The value that it is called on. */
  self(): Expression;
  /** What stands before its name in the source. That differs where the project has put the package's function on its own object. */
  writtenSelf(): Expression;
  /** What the source calls the function. */
  writtenName(): string;
  /** Below zero if it runs before `other`, and zero if it is that call. Undefined where that is not known. */
  order(other: LibraryCall): number | undefined;
  /** What must hold for it to be made, beyond what must for `other`. With none, only its own function counts. */
  conditionBeside(other?: LibraryCall): Condition | undefined;
  /** The constant or property that holds what its chain gives. */
  heldAs(): string | undefined;
  /** The object in which it is written as the value of a property. */
  holder(): Expression | undefined;
  /** The keys under which what it gives is nested in objects, the outermost first. */
  keyPaths(): string[][];
  /** Whether an exit or a check comes before it in its function, or a condition stands over it. */
  mayBeStopped(): boolean;
  /**
   * The nearest calls of these methods whose last argument holds it, also through a constant or a named function.
   * `mayBeStopped` is for the whole way from that argument to it.
   */
  givenTo(names: string): { call: LibraryCall; mayBeStopped: boolean }[];
  /** The call that its package makes for it, as one that is written in its place. */
  standingFor(name: string, given: (Expression | string)[], receiver?: PackageValue): LibraryCall;
}

/** What becomes of the value that a call's chain gives. */
export interface Destination {
  /** The names of the calls that follow in the chain. */
  links: string[];
  /** The name of the call whose argument it is. */
  passedTo?: string;
  /** These two hold for the variable that it is put in, too. */
  isWaitedFor: boolean;
  isReturned: boolean;
  /** Whether nothing at all is done with it, but perhaps to await it. */
  isDropped: boolean;
}

/** Looks through the whole project, less its tests. Names are separated by spaces. Rare names are the quickest. */
export interface Search {
  /** The calls and `new`s of these methods or exports of the packages, once for each run of the function that makes them. */
  calls(packages: string[], names: string): LibraryCall[];
  /** The same for a name that is common, such as `create`, and so only in the files that import the packages. */
  callsBesideImport(packages: string[], names: string): LibraryCall[];
  /**
   * The calls of a container's methods, less most of those that are about another token than this.
   * @param isOnLink Whether the token is given to the call before, as in `bind(token).to(Class)`.
   */
  callsAbout(packages: string[], names: string, token: Expression, isOnLink?: boolean): LibraryCall[];
  /** The calls of the same method on the same object that the file of `call` makes. */
  callsLike(call: LibraryCall): LibraryCall[];
  /** The calls of a router's method, also under a computed name, but for most of those that cannot take this path. */
  routes(packages: string[], method: string, path: string): LibraryCall[];
  /** What a handler does with the `next` of this signature. */
  passing(handler: Expression, signature: Signature): Passing;
  /** The assignments to a property of this name on a value of the packages. */
  assignments(packages: string[], name: string): { receiver: PackageValue; value: Expression }[];
  /** What these decorators of the packages stand on. */
  decorated(packages: string[], names: string): Decorated[];
  /** The arguments of all calls of this name, on whatever they are made. */
  arguments(name: string): Expression[][];
  /** The object literals that have this key, and under it the same class, constant or text as `token`, or the import of that name. */
  objects(key: string, token?: Expression | string): Expression[];
  files: Files;
  /** What an import of the package gives, or of one of its exports. */
  imported(name: string, ...members: string[]): Expression;
  /** The texts of the files whose names fit a pattern, such as `*.prisma`. */
  texts(name: string): string[];
  /** A value that may be any of these. */
  oneOf(choices: Expression[]): Expression;
  /** A value of which nothing is known, so that the project's own types speak for it. */
  unknown: Expression;
}

/** It may leave the rest of its route out, it may call `next` for the next handler, or it never does. An error does not count. */
export type Passing = "skips" | "goes on" | "never" | "unknown";

export interface Decorated {
  decorator: LibraryCall;
  /** A class, or a method, field or parameter of any instance of `owner`. */
  declaration: Expression;
  /** The class itself, or the one that has the member. */
  owner: Expression;
}
