// One entry before and after a change, with the data that its comparisons share.
import type { UnknownCall } from "../graph/model.js";
import type { Profile } from "../graph/profile.js";
import { matchTests, type Counterparts, type Words } from "./match-tests.js";
import type { Places } from "./places.js";

export interface Compared {
  before: Profile;
  after: Profile;
  words: Words;
  places: Places;
  counterparts: Counterparts;
  /** The calls that cannot be followed today, and were not among those of the merge base. */
  newUnknown: UnknownCall[];
}

export function compared(before: Profile, after: Profile, words: Words, places: Places): Compared {
  const onlyIn = (one: Profile, other: Profile): UnknownCall[] =>
    one.unknown.filter(({ label }) => !other.unknown.some((each) => each.label === label));
  const lost = onlyIn(before, after);
  // An unknown call that replaces another in the same file is taken to be a rename.
  const newUnknown = onlyIn(after, before).filter(({ site }) => {
    const at = lost.findIndex((each) => each.site.file === site.file);
    return at < 0 || !lost.splice(at, 1);
  });
  return { before, after, words, places, counterparts: matchTests(before.tests, after.tests, words), newUnknown };
}
