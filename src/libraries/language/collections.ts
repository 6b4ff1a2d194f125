// What the methods of arrays, sets and maps do to their elements.
import { names } from "./objects.js";

/** The methods that put an argument into a collection, with the index of the first such argument. */
export const ADDERS = new Map([
  ["push", 0],
  ["unshift", 0],
  ["add", 0],
  ["set", 1],
  ["splice", 2],
]);

export const ADDS_LAST = names("push add");
export const ADDS_FIRST = names("unshift");
export const TAKES_FIRST = names("shift");
/** These move or remove elements. */
export const REORDERS = names("sort reverse shift pop splice unshift fill copyWithin delete clear");
/** With no argument, these give the same elements in the same order. */
export const COPIES = names("slice values concat");
