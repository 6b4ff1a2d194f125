// What the plain verbs in a method's name say about its effect.
import type { Action, Change } from "./model.js";

const CHANGES: Record<Change, RegExp> = {
  create: /^(create|insert)$/,
  update: /^(update|patch|increment|decrement)$/,
  delete: /^(delete|del|remove|destroy|truncate|drop|purge|unlink|rm|rmdir)$/,
};
/** Verbs that write, but do not say whether they create, update or delete. */
const OTHER_WRITES = /^(upsert|save|set|add|put|replace|write|apply|upload|append|copy|move|rename|alter|persist)$/;
const SENDS = /^(send|publish|emit|dispatch|post|notify|enqueue|trigger|broadcast|produce|reply|respond|say)$/;
const READS =
  /^(get|list|find|read|retrieve|select|search|count|fetch|query|exists|has|describe|download|scan|head|load|ping|lookup)$/;
/** Words that come before the verb, as in `bulkCreate`. */
const MANNER = /^(bulk|batch|soft|hard)$/;

/** These verbs are local only alone or with certain objects, since `signIn` and `verifyOtp` call a server. */
const LOCAL_WITH_OBJECT =
  /^(jwt|jws)?(sign|verify|compare|validate|render|compile|seal|unseal)(jwt|jws|jwk|signature|password|payload|data|schema|to(string|html|buffer|staticmarkup))?(async|sync)?$/i;
const LOCAL =
  /^(hash|digest|encrypt|decrypt|encode|decode|parse|stringify|serialize|deserialize|format|compress|decompress|sleep|delay|to(Buffer|String|JSON|Array|Blob|DataURL))(?![a-z])/;
const CHECKS =
  /^(jwt|jws)?(Verify|verify|assert|authenticate|authorize|protect|throw|unauthorized|forbidden)(?![a-z])|Or(Throw|Fail|Reject)$/;
const LOOKS_UP = /^(get|read|required?|must|env|config|setting)(?![a-z])/;
const SETTINGS =
  /(\b(config|configuration|settings?|env|environment)|Config|Configuration|Settings?|Env|Environment)(?![a-z])/;
const MAKES_CLIENT = /^(create|get)\w*(Client|Connection|Pool|Transport)$/;

/** The words of a name that are in a verb's position: the first, and each after `And` or `Or`. */
function verbsIn(name: string): string[] {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
  const plain = words.filter((word) => !MANNER.test(word));
  return plain.filter((_, index) => index === 0 || /^(and|or)$/.test(plain[index - 1]!));
}

function changeBy(verb: string): Change | undefined {
  return (Object.keys(CHANGES) as Change[]).find((change) => CHANGES[change].test(verb));
}

function isWrite(verb: string): boolean {
  return changeBy(verb) !== undefined || OTHER_WRITES.test(verb);
}

/** `findOneAndDelete` writes, and `getPost` reads. */
export function actionOf(name: string): Action {
  const verbs = verbsIn(name);
  if (verbs.some(isWrite)) return "write";
  if (verbs.some((verb) => SENDS.test(verb))) return "send";
  return READS.test(verbs[0] ?? "") ? "read" : "unknown";
}

/** The kind of change that a name implies, or `undefined` if it allows several, as `createOrUpdate` does. */
export function changeOf(name: string): Change | undefined {
  const changes = new Set(verbsIn(name).filter(isWrite).map(changeBy));
  return changes.size === 1 ? [...changes][0] : undefined;
}

/** Whether the name of a function whose code is not seen suggests that it throws to refuse a request. */
export function isCheck(name: string): boolean {
  return CHECKS.test(name);
}

export function isLookUpName(name: string): boolean {
  return LOOKS_UP.test(name);
}

/** Whether a function's name, or that of its class, object or package, says that it looks up a setting. */
export function isNamedAsSetting(name: string, owners: string[]): boolean {
  return isLookUpName(name) && [name, ...owners].some((each) => SETTINGS.test(each));
}

/** Whether local work with this name may throw on bad input. */
export function mayRejectInput(name: string): boolean {
  return /^(parse|validate)(?![a-z])/.test(name);
}

/** Whether a method only computes or makes a client, and so reaches no system even if it is awaited. */
export function isLocalWork(name: string): boolean {
  const [, ...later] = verbsIn(name);
  if (later.some((verb) => actionOf(verb) !== "unknown")) return false;
  return LOCAL_WITH_OBJECT.test(name) || LOCAL.test(name) || MAKES_CLIENT.test(name);
}
