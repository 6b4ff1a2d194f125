// The interface through which a model reads the project's code. It is lazy, and does not need a package's types.
import type { Condition } from "../flow/conditions.js";
import type { Signature } from "./entries.js";
import type { DecoratedFact } from "./facts.js";
import type { Files } from "./files.js";
import type { Library } from "./model.js";

/** An expression or a declaration, in the context that reached it. */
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
  /** The route's class or method, if it is sure to be one. */
  fact(): DecoratedFact | undefined;
  /** Its text, with `:name` for each part that is not constant: `/loans/:id`. */
  template(): string | undefined;
  /** Whether it is sure to be a string or a `URL`, even if its value is not known. */
  isText(): boolean;
  /** Its name in the source: its class, or else the variable, property or factory that gives it. */
  name(): string | undefined;
  /** The name of the function that it calls, if it is written as a call. */
  factoryName(): string | undefined;
  /** If it is one function of the project, its own name, or else that of the only project function that it calls. */
  taskName(): string | undefined;
  property(name: string): Expression;
  /** The properties that an object is written with, the exports of a module, or the methods of an instance. */
  members(): Member[];
  /** The module of the project whose path is written in it, as in `require.resolve("./jobs")`. */
  module(): Expression;
  /** The values passed to this attribute, wherever JSX renders this package value or a member of it. */
  attribute(name: string): Expression;
  /** The items of a list, or else the expression itself. */
  elements(): Expression[];
  /** False for an element that its list may lack, such as one that is pushed, or spread from one of two lists. */
  isSureElement(): boolean;
  /** For such an element, the condition under which it is in the list in this context. */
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
  /** A list of any number of such values. */
  list(): Expression;
  /** For a list of the project, a list of any of its elements, in any order. Anything else gives nothing. */
  selection(): Expression;
  /** For a list of the project, any one of its elements. Anything else gives nothing. */
  element(): Expression;
  /** The static methods of a class of the project, inherited ones first. */
  staticMethods(): Expression[];
  /** For a class of the project, the classes that are the type arguments of its base class. */
  baseTypeArguments(): Expression[];
  /** For an instance that extends a package's class, the arguments of that class's constructor. */
  baseArguments(): Expression[];
  /** The result of calling it. */
  returned(...args: Expression[]): Expression;
  /** The values of packages that it may be. */
  origins(): PackageValue[];
  /** Whether it can be nothing but a value of a package, if it is not absent or empty. */
  isOfPackages(): boolean;
  /** The package decorators on it, top first, including those that the project's own decorators apply. */
  decorators(): LibraryCall[];
  /**
   * The same, with whether each is sure to be applied. One with no `call` is unknown code, and `mayUse` says whether
   * that code may use one of these names.
   */
  appliedDecorators(): { call?: LibraryCall; isSure: boolean; mayUse(names: RegExp): boolean }[];
  /** The names of the decorators that are written with no call, such as `@BeforeSave`. */
  bareDecorators(): string[];
  /** For a class or an instance, its methods, with those that it inherits. */
  methods(): Expression[];
  /** For a function its parameters, and for a class those of its constructor. */
  parameters(): Expression[];
  /** For a class or an instance, its class and then that class's ancestors in the project. */
  lineage(): Expression[];
  /** For a class, the project's classes that extend it by name. */
  heirs(): Expression[];
  /** For a parameter or a field, the class that its annotation names. */
  type(): Expression;
  /** The class in whose body or decorators it is written. */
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

/** A value that comes from a package, with its access path from the import. */
export interface PackageValue {
  package: string;
  /** The models of its package, the project's own first. */
  libraries: Library[];
  /** Set if the import names the project's own code but resolves to no file. */
  isUnresolved: boolean;
  /**
   * Such as `PrismaClient().order`. A call, a `new` and a type annotation each add `()`, and a callback's parameter
   * adds `.#0`.
   */
  path: string;
  /** The calls on that path, in order. */
  calls: LibraryCall[];
  /** The class of the project, or its instance, that inherits it. */
  heir?: Expression;
  /** The field or parameter whose type annotation names it, and the classes that are that type's arguments. */
  annotated?: { declaration: Expression; typeArguments: Expression[] };
  isModelled: boolean;
  /** Whether both paths start from the same object: the result of one first call, or one parameter. */
  isOfSameObject(other: PackageValue): boolean;
}

export interface LibraryCall {
  /** The name of the method or the export, or `()` if the callee has no name in the package. */
  name: string;
  receiver: PackageValue;
  arguments: Expression[];
  /** For a missing argument, `isGiven()` is false. */
  argument(index: number): Expression;
  /** The package's value that it passes to its callbacks at this position. */
  parameter(index: number): Expression;
  /** The classes that are its type arguments. */
  typeArguments: Expression[];
  isNew: boolean;
  /**
   * Whether the code shows that it returns a promise: it is awaited, returned by an async function, or followed by
   * `.then`.
   */
  isPromised: boolean;
  /** False if its result is only returned, which an async function may do with any value. */
  isAwaited: boolean;
  /** The path of the file that it is written in. */
  file(): string;
  /** Whether both are the same call in the source, in any context. */
  isWrittenAs(other: LibraryCall): boolean;
  destination(): Destination;
  /** The value that it is called on. */
  self(): Expression;
  /**
   * The receiver as it is written. It differs from `self` if the project has put the package's function on its own
   * object.
   */
  writtenSelf(): Expression;
  /** The function's name as it is written. */
  writtenName(): string;
  /** Negative if it runs before `other`, zero if it is that call, and `undefined` if the order is not known. */
  order(other: LibraryCall): number | undefined;
  /** The condition under which it is made, beyond that of `other`. Without `other`, only its own function counts. */
  conditionBeside(other?: LibraryCall): Condition | undefined;
  /** The constant or property that holds the result of its chain. */
  heldAs(): string | undefined;
  /** The object in which it is written as the value of a property. */
  holder(): Expression | undefined;
  /** The keys under which its result is nested in objects, outermost first. */
  keyPaths(): string[][];
  /** Whether an exit or a check comes before it in its function, or it is under a condition. */
  mayBeStopped(): boolean;
  /**
   * The nearest calls of these methods whose last argument holds it, including through a constant or a named function.
   * `mayBeStopped` covers the whole path from that argument to it.
   */
  givenTo(names: string): { call: LibraryCall; mayBeStopped: boolean }[];
  /** A synthetic call that its package makes for it, as if that were written in its place. */
  standingFor(name: string, given: (Expression | string)[], receiver?: PackageValue): LibraryCall;
}

/** How the result of a call's chain is used. */
export interface Destination {
  /** The names of the calls that follow in the chain. */
  links: string[];
  /** The name of the call whose argument it is. */
  passedTo?: string;
  /** This and `isReturned` also count uses of the variable that holds the result. */
  isWaitedFor: boolean;
  isReturned: boolean;
  /** Whether nothing at all is done with it, but perhaps to await it. */
  isDropped: boolean;
}

/** Searches the whole project, except its tests. Names are separated by spaces, and rare names are the fastest. */
export interface Search {
  /**
   * The calls and `new`s of these methods or exports of the packages, once for each context of the function that makes
   * them.
   */
  calls(packages: string[], names: string): LibraryCall[];
  /** Like `calls`, but only in the files that import the packages. It is for a common name, such as `create`. */
  callsBesideImport(packages: string[], names: string): LibraryCall[];
  /**
   * The calls of a container's methods, with most of those about other tokens filtered out. `isOnLink` says that the
   * token is given to the previous call, as in `bind(token).to(Class)`.
   */
  callsAbout(packages: string[], names: string, token: Expression, isOnLink?: boolean): LibraryCall[];
  /** The calls of the same method on the same object that the file of `call` makes. */
  callsLike(call: LibraryCall): LibraryCall[];
  /**
   * The calls of a router's method, including by a computed name. Most of those that cannot match this path are
   * filtered out.
   */
  routes(packages: string[], method: string, path: string): LibraryCall[];
  /** What a handler does with the `next` of this signature. */
  passing(handler: Expression, signature: Signature): Passing;
  /** The assignments to a property of this name on a value of the packages. */
  assignments(packages: string[], name: string): { receiver: PackageValue; value: Expression }[];
  /** The declarations that have these decorators of the packages. */
  decorated(packages: string[], names: string): Decorated[];
  /** The arguments of all calls of this name, on any receiver. */
  arguments(name: string): Expression[][];
  /**
   * The object literals whose `key` holds the same class, constant or string as `token`, or the import or the text of that name.
   */
  objects(key: string, token?: Expression | string): Expression[];
  /** Runs a search of the model's own once for the project. It uses up no steps of the question that needs it. */
  once<T>(key: string, find: () => T[]): T[];
  files: Files;
  /** What an import of the package gives, or of one of its exports. */
  imported(name: string, ...members: string[]): Expression;
  /** A value of one of a package's types. */
  ofType(name: string, type: string): Expression;
  /** The texts of the files whose names fit a pattern, such as `*.prisma`. */
  texts(name: string): string[];
  /** A value that may be any of these. */
  oneOf(choices: Expression[]): Expression;
  /** An unknown value, for which the project's declared types are used instead. */
  unknown: Expression;
}

/**
 * How a handler uses `next`: it may skip the rest of its route, may go on to the next handler, or never calls it.
 * Passing an error does not count.
 */
export type Passing = "skips" | "goes on" | "never" | "unknown";

export interface Decorated {
  decorator: LibraryCall;
  /** A class, or a method, field or parameter of any instance of `owner`. */
  declaration: Expression;
  /** The class itself, or the one that has the member. */
  owner: Expression;
}
