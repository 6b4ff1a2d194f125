// The project's code, as a model sees it. Nothing is worked out until it is asked for, and nothing needs a package's types.
import type { SourceLocation } from "../base/error.js";

/** An expression or a declaration, in the run that reached it. */
export interface Expression {
  /** False for an argument or a property that is known to be absent. */
  isGiven(): boolean;
  /** Its value, if that is one known string or number. */
  constant(): string | undefined;
  /** Its text, with `:name` for each part that is not constant: `/loans/:id`. */
  template(): string | undefined;
  /** What the source calls it: the class that it is, or else the variable, property or factory that gives it. */
  name(): string | undefined;
  property(name: string): Expression;
  /** The items of a list, or else the expression itself. */
  elements(): Expression[];
  /** Whether it may be a function of the project. */
  isFunction(): boolean;
  /** For a class of the project, any instance of it. */
  instance(): Expression;
  /** For an instance of the project, its class. */
  class(): Expression;
  /** What calling it gives. */
  returned(...args: Expression[]): Expression;
  /** The values of packages that it may be. */
  origins(): PackageValue[];
  /** The decorators of packages that stand on it. */
  decorators(): LibraryCall[];
  /** Whether the two may be one object when the code runs. */
  mayBe(other: Expression): boolean;
}

/** A value that comes from a package, and the way from the import to it. */
export interface PackageValue {
  package: string;
  /** Such as `PrismaClient().order`. A call, a `new` and a type annotation all add `()`, and a callback's parameter `.#0`. */
  path: string;
  /** The calls on that way, the first one first. */
  calls: LibraryCall[];
  /** The class of the project, or its instance, that inherits it. */
  heir?: Expression;
  /** The field or parameter whose type annotation names it, and the classes that are that type's arguments. */
  annotated?: { declaration: Expression; typeArguments: Expression[] };
}

export interface LibraryCall {
  /** The method, the export, or `()` where a value is called that has no name in the package. */
  name: string;
  receiver: PackageValue;
  arguments: Expression[];
  /** One that is not there is not given. */
  argument(index: number): Expression;
  isNew: boolean;
  /** Whether the code shows that it gives a promise: it is awaited, returned by an async function, or given `.then`. */
  isPromised: boolean;
  location(): SourceLocation;
}
