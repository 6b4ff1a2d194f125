// Distinguishes words, names and short keys from machine-generated strings. `shownText` uses this test.

/** For each letter, the letters that often follow it in words and names. Under half of all pairs are among them. */
const FOLLOWERS = new Map(
  `a:bcdfgiklmnprstuvwyz b:aeilorsuy c:acehiklorstuy d:adeilorsuy e:abcdefgiklmnopqrstuvwxy f:aefilortuy g:aeghilnorsu
  h:aeiortuy i:abcdefgklmnoprstvxz j:aeosu k:aeiosu l:adefilopstuy m:abeilmopsuy n:acdefghiklnorstuvy o:abcdfgiklmnoprstuvwx
  p:adehiloprstuy q:lu r:abcdefgiklmnoprstuvy s:acefhiklmnopqstuwy t:acdefhilorstuwy u:abcdegilmnprst v:aeio w:aehinors
  x:ceipt y:einps z:aeio`
    .split(/\s+/)
    .map((entry) => [entry[0]!, entry.slice(2)]),
);

const LONGEST_WORD = 31;
/** Any letters and digits up to this length are a short key, such as `s3` or `i18n`. */
const SHORT_KEY = 4;
const LONGEST_NUMBER = 5;

/** Matches parts such as `v1beta2`, `1920x1080` and the middle of a timestamp. */
const NUMBERED = /(^v|V)\d{1,2}((alpha|beta)\d)?(?![a-z\d])|^\d{1,4}x\d{1,4}$|^\d\dT\d\d$/;
/**
 * Matches a symbol inside a word or after a digit, as in `p@ssword` or `a%20b`, but not an address such as `a@b.org`.
 */
const SYMBOL = /[a-z\d]([!$%^&*~=]+|#(?=\d)|@(?![\w-]*[.\d]))[a-z\d]|\d[!#$&@](?![\w-]+\.)|:.*@|[a-z\d]=+$/i;
/** Matches the prefixes of well-known services' keys, which are secret whatever follows. */
const KEY_PREFIX = /(^|[^a-z\d])([spr]k[_-](live|test|proj|ant)|whsec|gh[pousr]|github_pat|glpat|xox[a-z])[_-][a-z\d]/i;

/** The parts of a name in any letter case: `x`, `API`, `Key` and `2` for `x-APIKey2`. */
export function humpsOf(name: string): string[] {
  return name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
}

/** Whether a text without spaces is made of words, names, small numbers and short keys. */
export function looksHarmless(text: string): boolean {
  const runs = text.match(/[a-z\d]+/gi) ?? [];
  const keys = runs.filter((run) => /\d/.test(run) && /[a-z]/i.test(run.replace(NUMBERED, "")));
  return (
    !SYMBOL.test(text) &&
    !KEY_PREFIX.test(text) &&
    keys.length <= 2 &&
    runs.every(isName) &&
    // Check the runs together too, since a key may come in short groups that would each pass.
    isPronounceable(runs.filter((run) => run.length >= SHORT_KEY).flatMap(humpsOf))
  );
}

function isName(written: string): boolean {
  const run = written.replace(NUMBERED, "");
  if (run.length <= SHORT_KEY) return true;
  if (/^\d+$/.test(run)) return run.length <= LONGEST_NUMBER;
  const humps = humpsOf(run);
  const isChopped = humps.length >= 4 && run.length < 3 * humps.length;
  const isFiller = /([a-z])\1{4}|^[a-f\d]{12,}$/i.test(run);
  const fits = (hump: string): boolean => hump.length <= (/[a-z]/.test(hump) ? LONGEST_WORD : 19);
  return !isChopped && !isFiller && humps.every(fits) && hasPlainNumber(run) && isPronounceable(humps);
}

/** A name has one number at most: a small one, as in `oauth2Callback`, or that of a code, as in `sha256` or `P2002`. */
function hasPlainNumber(run: string): boolean {
  const [, before = "", digits, after = ""] = /^(\D*)(\d+)?(.*)$/.exec(run)!;
  if (digits === undefined) return true;
  if (/\d/.test(after) || /[A-Z]{7}/.test(run) || digits.startsWith("123")) return false;
  if (digits.length <= 2)
    return /^([A-Z]?[a-z]{3}|[A-Z][a-z]|[A-Z]{2,3}$|$)/.test(after) || before.length + after.length <= 4;
  return digits.length <= LONGEST_NUMBER && (before === "" ? after.length <= 2 : after === "" && before.length <= 6);
}

function isPronounceable(humps: string[]): boolean {
  const words = humps.filter((hump) => !/\d/.test(hump)).map((hump) => hump.toLowerCase());
  const pairs = words.flatMap((word) =>
    Array.from(word.slice(1), (next, at) => next === word[at] || FOLLOWERS.get(word[at]!)!.includes(next)),
  );
  const rare = pairs.filter((isCommon) => !isCommon).length;
  // Allow more rare pairs in several words, since one may be an abbreviation.
  return rare < 4 || rare < (words.length > 1 ? 0.3 : 0.2) * pairs.length;
}
