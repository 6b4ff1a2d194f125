// What is known for one route about the values that its hooks are given, such as the request's method and path.
import type { Expression } from "./code.js";
import type { PathText } from "./servers/path-texts.js";

export type Fact =
  | string
  | PathText
  | { kind: "absent" }
  /** `beside` has the members that a package adds to it. */
  | { kind: "written"; value: Expression; beside?: ObjectFact["members"] }
  | { kind: "list"; items: Expression[] }
  | ObjectFact
  | DecoratedFact;

export interface ObjectFact {
  kind: "object";
  /** A name that ends in `()` is a method, and holds that method's result. */
  members: Record<string, Fact | undefined>;
  /** Whether it has no other members. */
  isWhole?: true;
}

/** A class or a method, on which decorators leave metadata. */
export interface DecoratedFact {
  kind: "decorated";
  declaration: Expression;
  name: string | undefined;
  metadata(key: Expression): Metadata;
  /**
   * The result of a method of this name, if it reads metadata. Its second argument is this value, or a list that has
   * it.
   */
  readBy(method: string, args: Expression[]): Metadata | undefined;
}

export interface Metadata {
  /** What it may be. */
  found: Expression[];
  /** What it is sure to be. */
  fact?: Fact;
}

export function objectFact(members: ObjectFact["members"]): ObjectFact {
  return { kind: "object", members };
}
