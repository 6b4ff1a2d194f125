// The model of a built-in function. Such calls are not drawn, but values pass through them.

export interface Builtin {
  /** Separated by spaces: paths from a global, as `Object.assign` and `console.*`, or methods of any value, as `.map`. */
  names: string;
  /** Default: it may call any function that it is given, at any time. */
  callback?: "never" | "stored" | Callback;
  /** Default: something that is not known. */
  result?: Result;
  /** It puts its arguments, from this one on, into its receiver. */
  adds?: { from: number; place?: "first" | "last" };
  /** It moves or removes elements of its receiver. */
  reorders?: true;
  /** How it mutates its first argument. */
  changes?: "assigns" | "defines" | "definesEach" | "sets" | "inherits" | "setsPrototype" | "other";
  /** It gives the keys of its first argument. */
  listsKeys?: true;
  /** It only looks at its arguments. */
  onlyReads?: true;
  /** Its result for a string and constant arguments. */
  computes?(text: string, ...args: string[]): string | boolean;
  /**
   * The test that it applies to a list, a route's path or a regular expression, or the part of a path that it returns.
   */
  decides?:
    | "contains"
    | "position"
    | "any"
    | "all"
    | "first"
    | "start"
    | "end"
    | "pattern"
    | "match"
    | "split"
    | "replace"
    | "lowerCase";
  /** It waits for a list of promises: all of them or the first, and with or without surviving a failure. */
  combines?: { isRace: boolean; survivesFailure: boolean };
  /** It attaches a callback to a promise. The three kinds correspond to the parts of a `try`. */
  settles?: "then" | "catch" | "finally";
  /** It runs its receiver, a function, with the arguments after the first or with those in a list. */
  invokes?: "arguments" | "list";
}

export interface Callback {
  /** "each" runs it for the items of a list, "executor" once to settle a new promise, and "later" in another task. */
  when: "each" | "executor" | "later";
  /** Which argument it is. Default: the first. */
  at?: number;
  /** That argument is more often a string than a function. */
  mayBeText?: true;
  /**
   * The callback's arguments: an element, two elements, the accumulator and an element, or the call's own arguments
   * from an index on.
   */
  gives?: "element" | "pair" | "fold" | { from: number };
  /** The list is the first argument, and not the receiver. */
  isOverArgument?: true;
  /** The order in which it takes the elements, where that is fixed. */
  order?: "forwards" | "backwards";
  /** It may stop before the last element. */
  stopsEarly?: true;
  /** It returns the callback's promises, for its caller to await. */
  keepsPromises?: true;
}

export type Result =
  // Made from the arguments.
  | "first"
  | "rejection"
  | "emptyList"
  | "listOfFirst"
  | "mapOfFirst"
  | "valuesOfFirst"
  | "entriesOfFirst"
  | "elementOfFirst"
  | "propertyOfFirst"
  | "descriptorOfFirst"
  | "heirOfFirst"
  | "prototypeOfFirst"
  | "isFirstList"
  | "proxyOfFirst"
  | "textOfFirst"
  | "address"
  | "event"
  | "promise"
  | "identity"
  | "namedSymbol"
  // Made from the receiver.
  | "receiver"
  | "text"
  | "bound"
  | "lookup"
  | "element"
  | "firstElement"
  | "copy"
  | "selection"
  | "reversed"
  | "entries"
  | "joined"
  | "flat"
  // Made by the callback.
  | "mapped"
  | "flatMapped"
  | "folded"
  | "then"
  | "catch";
