// The default for a package that has no model.
import type { Expression, LibraryCall } from "./code.js";
import { statementIn } from "./databases/sql.js";
import type { Description } from "./describe.js";
import { actionOfMethod } from "./outgoing/http.js";
import { actionOf, changeOf, isLocalWork } from "./verbs.js";

/** Methods whose effect depends on the query that they are given. */
const TAKES_QUERY = /^(query|execute|exec|run|raw|sql)$/;
/** Methods with which a store's client picks a table or something similar. */
const PICKS_TABLE = /^(from|into|table|collection|bucket|topic|index)$|(From|Into|Table)$/;

/** Functions that take another call's promise and only wait for it. */
const AWAITS_ANOTHER = /^(to|try\w*|safe\w*|attempt|catch\w*|settle|with[A-Z]\w*|p?[tT]imeout|fromPromise)$/;
/** A request as some clients take it: `POST /repos/{owner}/issues`. */
const REQUEST = /^(GET|HEAD|POST|PUT|PATCH|DELETE) (\/\S*)$/;
/** The properties that say what a call is about. */
const SUBJECTS = `topic queue queueName channel event TableName tableName table collection index Bucket bucket
  stream exchange`.split(/\s+/);
/** Methods whose later arguments are the stored value, which may be a password. */
const TAKES_VALUE = /^(set|put|store|save|write)|user|account|member|admin|auth|login|session|connect|client/i;
/** Methods whose arguments are a message or a password, and never a name. */
const TAKES_NO_NAME = /^(reply|respond|say|answer|show|auth(?!ori))/;
/** A name, a key or a path. A string with spaces is a message, and a number or an address is data. */
const NAME = /^(?!(true|false|null)$)(?=.*\p{L})[\p{L}\p{N}_./:#$*-]+$/u;

export function describeUnmodelled(chain: LibraryCall[]): Description {
  const last = chain.at(-1)!;
  // By React's convention, `useThing` only returns a value.
  if (!last.isPromised) return { call: last, isNoise: /^use[A-Z]/.test(last.name) };
  if (last.isNew || isLocalWork(last.name)) return { call: last };
  if (actionOf(last.name) === "unknown" && reachesNothingItself(last)) return { call: last };
  const [write, read] = ["write", "read"].map((action) => chain.find(({ name }) => actionOf(name) === action));
  const table = chain.length > 1 ? chain.find(({ name }) => PICKS_TABLE.test(name)) : undefined;
  // With no table, the first calls make an object, as `createTransport` does, and the last is the action.
  const call = (table && (write ?? read)) ?? last;
  const command = commandOf(last);
  const subject = table?.argument(0).constant() ?? kindOf(chain) ?? command ?? subjectGiven(call);
  const described = { call, isPresumed: !table, subject };
  const [, method, path] = REQUEST.exec(call.argument(0).constant() ?? "") ?? [];
  if (method) return { call, label: method, method, subject: path, action: actionOfMethod(method) };
  if (TAKES_QUERY.test(call.name) && call.argument(0).isGiven()) {
    const statement = statementIn(call.argument(0));
    if (statement) return { ...described, ...statement, label: statement.verb, subject: statement.table ?? subject };
    // A string that is not SQL is a command or a script, and so not a subject.
    if (!call.argument(0).isObject()) return { ...described, subject: table && subject, action: "unknown" };
  }
  const verb = command?.endsWith("Command") ? command : call.name;
  const action = actionOf(verb);
  return { ...described, action, change: action === "write" ? changeOf(verb) : undefined };
}

/**
 * For a name with no verb: whether the call only runs its callback, waits for another call, or is a plain function that
 * is not awaited.
 */
function reachesNothingItself(call: LibraryCall): boolean {
  if (TAKES_QUERY.test(call.name) && call.argument(0).isText()) return false;
  if (AWAITS_ANOTHER.test(call.name) && call.argument(0).factoryName() !== undefined) return true;
  return call.arguments.some((given) => given.isFunction()) || (call.receiver.path === "" && !call.isAwaited);
}

/** Its first constant argument, or else a property such as `topic`. */
function subjectGiven(call: LibraryCall): string | undefined {
  const nameIn = (given: Expression): string | undefined => NAME.exec(given.constant() ?? "")?.[0];
  const mayHoldValue = actionOf(call.name) === "unknown" || TAKES_VALUE.test(call.name);
  const plain = call.arguments.slice(0, TAKES_NO_NAME.test(call.name) ? 0 : mayHoldValue ? 1 : undefined);
  const properties = call.arguments
    .filter((given) => given.isObject())
    .flatMap((options) => SUBJECTS.map((name) => options.property(name)));
  for (const given of [...plain, ...properties]) if (nameIn(given)) return nameIn(given);
  return undefined;
}

/** `Pod` in `client(Pod).list()`: a chain that starts from a class is about that class. */
function kindOf([first, second]: LibraryCall[]): string | undefined {
  const name = second && !first!.isNew && first!.arguments.length === 1 ? first!.argument(0).name() : undefined;
  return name && /^[A-Z]+[a-z][A-Za-z\d]*$/.test(name) ? name : undefined;
}

/** `PutObjectCommand` in `client.send(new PutObjectCommand(…))`. */
function commandOf(call: LibraryCall): string | undefined {
  const made = call.arguments.length === 1 ? call.argument(0).origins()[0]?.calls.at(-1) : undefined;
  return made?.isNew && made.name !== "()" ? made.name : undefined;
}
