// The tests by which code refuses, in a form that survives renaming, extracting and inlining.
import type { SourceLocation } from "../base/error.js";

/** The `branch` of a test that is a `catch`. */
export const CATCH = "catch";

export interface StopTest {
  /** The condition under which it refuses, for display. */
  text: string;
  /**
   * A `denial` is 401, 403 or a redirect, and an `error` is any other failure. An `answer` only decides what its
   * function returns, or that it returns early.
   */
  how: "denial" | "error" | "answer";
  throws: boolean;
  /** Set for an `answer` that makes its function return `false` at once. */
  givesFalse?: true;
  /** It refuses when all of these hold. Each alternative of an `||` is a test of its own. */
  atoms: Atom[];
  /** A digest of the constants with which it refuses. */
  refusal: string;
  /** The label of the branch that it decides, by which it is found among a function's steps. */
  branch?: string;
  site: SourceLocation;
}

/** A part of a condition that holds no `&&`, `||` or `!`. */
export interface Atom {
  /**
   * Its operands and operators in order. A path is `.` and its last name, a local is `?` and its name, a call opens with
   * its name and `(`, and a literal is `"` and its digest.
   */
  tokens: string[];
  isNegated: boolean;
}
