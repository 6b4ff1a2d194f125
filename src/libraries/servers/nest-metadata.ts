// The metadata that decorators set on a route of NestJS, and what its guards read of it.
import type { Decorated, Expression, LibraryCall, Search } from "../code.js";
import { objectFact, type DecoratedFact, type Fact, type Metadata } from "../facts.js";
import { COMMON } from "./nest-modules.js";

const ABSENT: Metadata = { found: [], fact: { kind: "absent" } };
const SETTERS = /^(SetMetadata|createDecorator|defineMetadata|metadata)$/;
/** The keys under which the packages of NestJS keep their own metadata. */
const RESERVED =
  /^(path|method|host|version)$|^__(guards|interceptors|pipes|\w*[fF]ilter\w*|httpCode|headers|redirect|re(nder|sponse)[A-Z]\w*|sse\w*|version|controller)__$|^(swagger|design|self|graphql|websockets|microservices)[/:]/;

/** The part of an `ExecutionContext` that says which route it is for. */
export function routeMembers({ declaration, owner }: Decorated, search: Search): Record<string, Fact> {
  const target = (own: Expression, holders: Expression[]): DecoratedFact => ({
    kind: "decorated",
    declaration: own,
    name: own.name(),
    metadata(key) {
      const found = firstSet(holders.map((holder) => setOn(holder, key, search)));
      // A class decorator of the project's may set metadata on its methods.
      const mayBeSet = own === declaration && owner.lineage().some((type) => isInDoubt(type, key, search));
      return mayBeSet ? { found: found.found } : found;
    },
    readBy: readMetadata,
  });
  return { "getHandler()": target(declaration, [declaration]), "getClass()": target(owner, owner.lineage()) };
}

/** What the methods of `Reflector` give, and `Reflect.getMetadata`. */
export function readMetadata(method: string, [key, targets]: Expression[]): Metadata | undefined {
  if (!key || !targets || !/^get(All(And(Override|Merge))?|Metadata)?$/.test(method)) return undefined;
  const each = targets.elements().map((target): Metadata => {
    const read = target.fact()?.metadata(key) ?? { found: [] };
    return target.isSureElement() ? read : { found: read.found };
  });
  if (method !== "getAll" && method !== "getAllAndMerge") return firstSet(each);
  const found = each.flatMap((read) => read.found);
  if (method === "getAll" || !each.every(({ fact }) => fact)) return { found };
  const isList = (value: Expression): boolean => value.elements()[0] !== value;
  if (found.every(isList)) return { found, fact: { kind: "list", items: found.flatMap((list) => list.elements()) } };
  // Versions differ on a single value that is not an object: some wrap it in a list.
  return {
    found,
    fact: found.length === 1 && found[0]!.isObject() ? { kind: "written", value: found[0]! } : undefined,
  };
}

function firstSet(all: Metadata[]): Metadata {
  const [first, ...rest] = all.filter((each) => each.fact !== ABSENT.fact);
  if (!first || first.fact) return first ?? ABSENT;
  return { found: [...first.found, ...firstSet(rest).found] };
}

/** The metadata that a declaration has under a key. The top decorator is applied last, so it wins. */
function setOn(holder: Expression, key: Expression, search: Search): Metadata {
  const read = firstSet(
    holder.appliedDecorators().map(({ call, isSure, mayUse }): Metadata => {
      if (!call) return maySet(mayUse, key, search) ? { found: [] } : ABSENT;
      const set = setBy(call, key);
      if (set) return isSure ? set : { found: set.found };
      return call.receiver.package.startsWith("@nestjs/") || isOwnKey(key, search) ? ABSENT : { found: [] };
    }),
  );
  return nameOfKey(key) === undefined || RESERVED.test(key.constant() ?? "") ? { found: read.found } : read;
}

function isInDoubt(type: Expression, key: Expression, search: Search): boolean {
  return type
    .appliedDecorators()
    .some(({ call, isSure, mayUse }) => (call ? !isSure && setBy(call, key) : maySet(mayUse, key, search)));
}

/** Unknown code that leads to no setter can only apply the decorators of packages. */
function maySet(mayUse: (names: RegExp) => boolean, key: Expression, search: Search): boolean {
  return mayUse(SETTERS) || !isOwnKey(key, search);
}

/** Whether the project made the key for itself. Another package's decorator does not set such a key. */
function isOwnKey(key: Expression, search: Search): boolean {
  const name = nameOfKey(key);
  return (
    typeof name === "object" || search.calls(COMMON, "SetMetadata").some((call) => isSameKey(call.argument(0), key))
  );
}

function setBy(call: LibraryCall, key: Expression): Metadata | undefined {
  const maker = call.receiver.calls.find(({ name }) => name === "createDecorator");
  if (!maker && (call.name !== "SetMetadata" || !COMMON.includes(call.receiver.package))) return undefined;
  const isSame = isSameName(maker ? nameMadeBy(maker) : nameOfKey(call.argument(0)), nameOfKey(key));
  if (!isSame) return isSame === false ? undefined : { found: [] };
  const value = call.argument(maker ? 0 : 1);
  if (maker?.argument(0).property("transform").isGiven()) return { found: [value] };
  if (value.isGiven()) return { found: [value], fact: { kind: "written", value } };
  return maker ? { found: [value], fact: objectFact({}) } : ABSENT;
}

/** A string, a symbol or a class, or the call that made a decorator which is its own key. */
type KeyName = string | { value: Expression } | { maker: LibraryCall };

function nameOfKey(key: Expression): KeyName | undefined {
  const [origin] = key.origins();
  if (!origin) return key.constant() ?? (key.isKnown() ? { value: key } : undefined);
  const maker = origin.calls.find(({ name }) => name === "createDecorator");
  return maker && nameMadeBy(maker);
}

function nameMadeBy(maker: LibraryCall): KeyName | undefined {
  const key = maker.argument(0).property("key");
  return key.isGiven() ? nameOfKey(key) : { maker };
}

function isSameKey(a: Expression, b: Expression): boolean | undefined {
  return isSameName(nameOfKey(a), nameOfKey(b));
}

function isSameName(a: KeyName | undefined, b: KeyName | undefined): boolean | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (typeof a === "string" || typeof b === "string") return a === b;
  return "maker" in a ? "maker" in b && a.maker.isWrittenAs(b.maker) : "value" in b && a.value.mayBe(b.value);
}
