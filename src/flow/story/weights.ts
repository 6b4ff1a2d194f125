// What each cue adds to the log-odds that a reader would draw a call. A cue that is a number counts that many times.
// The figures are a logistic regression on the stories of docs/story.md, rounded.
import type { Kind } from "./tree.js";

/** What a call's own arrow starts from. */
export const KINDS: Record<Exclude<Kind, "inline" | "noise">, number> = {
  write: 2.6,
  send: 2.1,
  hop: 2,
  guard: 1,
  read: 0.9,
  leads: 0.9,
  command: 0.7,
  around: 0,
  hook: 0,
  computes: -3.4,
};

/** For a call's own arrow. */
export const OWN = {
  // What it does.
  isAbout: 1.8,
  passesSubject: 0.7,
  isPresumedEffect: 1,
  writesSoon: 0.7,
  waits: 1.2,
  callsPackage: 1.3,
  wrapsPackage: 1.5,
  isUnknown: 0.5,
  decides: 0.8,
  fillsCache: -0.7,
  runsOnce: -1.2,
  constructs: -1.4,

  // Whom it asks, and how.
  isOnCollaborator: 0.9,
  commandsField: 0.6,
  isArgument: -0.4,
  hasNoArguments: -0.9,
  callers: -0.5,
  repeats: -0.3,

  // How much there is to it, and to the flow.
  mass: 0.35,
  statements: 0.15,
  computation: 0.35,
  callsNothing: -0.8,
  flowSize: -0.3,

  // When it runs.
  conditions: -0.55,
  rivals: -0.8,
  isCallback: -0.7,
  fails: -1.3,

  // Where it stands around the entry.
  guardsEntry: 1.3,
  hasEffectAround: 0.6,
  followsEntry: -0.8,
  layersFromEntry: -0.4,
};

/** For all that lies inside a call. */
export const INSIDE = {
  // The inside of a function's one large step is nearly that function's own.
  share: 0.7,
  breadth: -0.35,
  isLocal: 1,
  isSameParty: 0.6,

  statements: -0.05,
  isStatement: -0.3,
  passesOn: -0.6,
  passesSubject: -2,
  runsOnce: -1,
  onlyAsks: -1.2,
  computes: -1.8,

  conditions: -0.35,
  rivals: -0.5,
  fails: -1.7,
  leavesEarly: -2.4,
};
