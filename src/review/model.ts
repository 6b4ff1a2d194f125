// What a change does to the entries. It is plain data.
import type { SourceLocation } from "../base/error.js";
import type { Config } from "../config/config.js";
import type { Effect } from "../flow/model.js";
import type { Profile, TrailCall } from "../graph/profile.js";
import type { Blobs } from "../project/overlay.js";

/** The merge base, as it differs from the working tree. */
export interface Base {
  commit: string;
  blobs: Blobs;
  sources: Config["sources"];
  /** Where the project was in the repository, if it has been moved since. It is empty or ends in `/`. */
  folder?: string;
  /** Whether to compare every entry, and not only those that the edits can affect. */
  isWhole?: boolean;
}

/** One entry before and after a change. A new one has no `before`, and a removed one no `after`. */
export interface Pair<Entry> {
  before?: Entry;
  after?: Entry;
}

export interface Comparison extends Renames {
  pairs: Pair<Profile>[];
  /** Today's other routes in the files of the new ones. */
  peers: Profile[];
  /** Each changed source, then and now. It is empty where there is no such file. */
  texts: Record<string, [before: string, after: string]>;
}

/** A name that has lost a declaration, and one that has gained one, may be one thing that was renamed. */
export interface Renames {
  lostWords: string[];
  newWords: string[];
}

export interface ChangedEntry {
  symbol: string;
  label?: string;
}

/** One change, with the entries that it affects. */
export interface Change {
  kind: "entry" | "guard" | "effect" | "condition" | "unknown" | "diagram";
  change: "added" | "removed" | "changed";
  /** For an effect. */
  action?: Effect["action"];
  /** What happened, without the entries' names. Names from the code stand between backticks. */
  text: string;
  entries: ChangedEntry[];
  /** A place in today's code or, for a removed entry, in the code of the merge base. */
  site: SourceLocation;
}

/** The parts of a comment, in their order. `folded` holds reads, tests and unknown calls. */
export const SECTIONS = ["weakened", "new", "effects", "guards", "relabelled", "removed", "folded"] as const;

/** A verb phrase in the singular and the plural, to follow the names of the entries. */
export type Predicate = [one: string, several: string];

/** What happened to one entry. */
export interface Fact extends Pick<Change, "kind" | "change" | "action" | "site"> {
  /** For a new entry, the whole sentence. */
  words: Predicate;
  /** The text for the JSON output, if `words` leave something out. */
  text?: string;
  /** If it is absent, another line of the comment covers this fact. */
  section?: (typeof SECTIONS)[number];
  /** The functions on the path to it. */
  path?: string[];
  arrows?: Arrow[];
  /** Whether it comes first in its section. */
  isUrgent?: boolean;
  /** The name of a removed guard or denying test, for use if a new one has replaced it. */
  lostCheck?: string;
  isNewCheck?: boolean;
}

/** A call in a small diagram of the changed part. */
export interface Arrow {
  label: string;
  /** The calls that lead to it, with its own last. */
  trail: TrailCall[];
  shade?: "added" | "removed";
  isConditional?: boolean;
}

/** One cause, with the entries that it reaches. The arrows are those of the first. */
export interface Cause extends Fact {
  entries: (ChangedEntry & Pick<Profile, "kind" | "owner">)[];
  /** A function that is on the path from every one of the entries. */
  through?: string;
}

export interface Review {
  causes: Cause[];
  /** What could not be compared, as sentences. */
  notes: string[];
}
