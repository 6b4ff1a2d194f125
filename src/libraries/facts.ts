// What is fixed for one route in the values that its hooks are given, such as the request's method and path.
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
  /** A name that ends in `()` is a method's, and holds what that gives. */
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
  /** What a method of this name gives, if it reads metadata. Its second argument is this value, or a list with it. */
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
