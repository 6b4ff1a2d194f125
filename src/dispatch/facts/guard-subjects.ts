// A guard's subject is the constants that it is given: `task:create` in `requirePermission("task:create")`.
import { isSecretName, wordsOf } from "../../base/secret-names.js";
import { shownSubject } from "../../base/secrets.js";
import type { LibraryCall } from "../../libraries/code.js";
import { rowFor } from "../../libraries/rows.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { calleeOf, declaredName, isAccess, parametersOf, unwrap, type Invocation } from "../../syntax/nodes.js";
import { isHeldAsSecret, namesSecret } from "../../syntax/secret-names.js";
import { libraryCall } from "../libraries/library-call.js";
import { planCall } from "../values/callees.js";
import { argumentItems } from "../values/collections.js";
import { certainItem, type Frame, type Item, type Tracer, type Value, type Values } from "../values/value.js";
import { runsAt } from "./nearby.js";
import { comparedWithInput } from "./request-input.js";

/** A constant's run-time value and its shown text. The two differ for a member of a numeric enum. */
interface Constant {
  value: string;
  text: string;
}

/** An argument, or metadata, under the name of its parameter or key. */
export interface Supplied {
  name?: string;
  item: Item;
}

const MOST_NESTING = 3;
/** Matches a word or a key. A string with spaces is taken to be a message. */
const WORD = /^(?=.*[\p{L}*])[\p{L}\p{N}_./:@*+-]+$/u;
/** Matches the names of parameters and options that only hold the refusal's message, or a place in the request. */
const MESSAGE =
  /^(msg|err|code|status|text|title|hint|label)$|(message|error|reason|description|(error|status)_?code|param(eter)?_?(name|path))s?$/i;
const LINK = /^(and|or)$/i;
const NAMED_FOR_SECRET = /\b(key|apikey|token|pass ?(word|phrase|code)|secret|pin|basic)s?\b/;

/** The subject of a guard that the source calls. */
export function callSubject(tracer: Tracer, call: Invocation, frame: Frame): string | undefined {
  const foreign = planCall(tracer, call, frame).callees.find((callee) => callee.kind === "external");
  if (foreign) return modelledSubject(libraryCall(tracer, foreign, call, frame));
  const runs = runsAt(tracer, call, frame);
  return runs[0] && guardSubject(tracer, writtenName(calleeOf(call)), suppliedTo(runs[0]), runs);
}

/** A package's guard has only the subject that its model names. */
export function modelledSubject(call: LibraryCall): string | undefined {
  return shownSubject(rowFor(call)?.row.subject?.(call));
}

/** The arguments of a run. */
export function suppliedTo({ scope, args }: Frame): Supplied[] {
  const parameters = parametersOf(scope);
  const rest = parameters.find(({ dotDotDotToken }) => dotDotDotToken);
  return (args?.() ?? []).map((item, index) => {
    const parameter = parameters[index] ?? rest;
    return { name: parameter && declaredName(parameter), item };
  });
}

/** @param runs The guard's own code, which may compare a constant with what the client sent. */
export function guardSubject(tracer: Tracer, name: string, supplied: Supplied[], runs: Frame[]): string | undefined {
  const constants = NAMED_FOR_SECRET.test(wordsOf(name))
    ? []
    : supplied.flatMap((each) => constantsIn(tracer, each, 0));
  if (constants.length === 0) return undefined;
  const compared = comparedWithInput(tracer, runs);
  const texts = constants.filter(({ value }) => !compared.has(value)).map(({ text }) => text);
  // In `allow([A, B], { type: "or" })`, the option is the word that joins the other constants.
  const link = texts.find((text) => LINK.test(text));
  return [...new Set(texts.filter((text) => text !== link))].join(link ? ` ${link.toLowerCase()} ` : " ") || undefined;
}

function constantsIn(tracer: Tracer, { name = "", item }: Supplied, nesting: number): Constant[] {
  if (nesting > MOST_NESTING || MESSAGE.test(name)) return [];
  const node = item.node && unwrap(item.node);
  // `AuthGuard.name` says which guard is meant, as in a list of those to skip, and not what it asks for.
  if (node && isAccess(node) && writtenName(node) === "name" && /^[A-Z][a-z]/.test(writtenName(node.expression)))
    return [];
  const isSecret = isSecretName(name) || (node !== undefined && namesSecret(node));
  const within = (parts: Supplied[]): Constant[] =>
    isSecret ? [] : parts.flatMap((part) => constantsIn(tracer, part, nesting + 1));
  const certain = certainItem(item);
  if (certain?.kind === "object" || certain?.kind === "collection") return within(partsOf(tracer, certain));
  // Metadata that a guard has read is passed on as a fixed value.
  if (certain?.kind === "fixed") return within(item.values().flatMap((value) => partsOf(tracer, value)));
  if (certain && certain.kind !== "primitive") return [];
  const value = certain?.value;
  const text = typeof value === "number" ? node && memberName(tracer, node, value) : (value ?? foreignMember(item));
  if (typeof text !== "string" || !WORD.test(text) || shownSubject(text) !== text) return [];
  if (item.values().some((each) => each.kind === "constant" && isHeldAsSecret(text, each.literal, node))) return [];
  // `permissions.createApiKey` may hold its own name, which is no secret.
  return isSecret && !(node && isAccess(node) && writtenName(node) === text) ? [] : [{ value: String(value), text }];
}

function partsOf(tracer: Tracer, holder: Value): Supplied[] {
  if (holder.kind === "collection") return tracer.items(holder).map((item) => ({ item }));
  if (holder.kind !== "object") return [];
  const { node, frame } = holder;
  return node.properties.flatMap((property) => {
    const value = ts.isPropertyAssignment(property)
      ? property.initializer
      : ts.isSpreadAssignment(property)
        ? property.expression
        : ts.isShorthandPropertyAssignment(property) && property.name;
    return value ? [{ name: declaredName(property), item: argumentItems(tracer, [value], frame)[0]! }] : [];
  });
}

/** The name of the enum member that has this value, if the expression's type is an enum. */
function memberName({ project: { checker } }: Tracer, node: ts.Expression, value: number): string | undefined {
  const type = checker.getTypeAtLocation(node);
  const members = (type.isUnion() ? type.types : [type]).filter(({ flags }) => flags & ts.TypeFlags.EnumLiteral);
  return members.find((member) => member.isNumberLiteral() && member.value === value)?.symbol.name;
}

/** The name of a member of a package's enum. The name replaces the value, so the package need not be installed. */
function foreignMember(item: Item): string | undefined {
  const [value, other]: Values = item.values();
  const names =
    value?.kind === "external" && !other ? value.path.map((link) => link.kind === "member" && link.name) : [];
  const [owner, member] = names.slice(-2);
  return names.every(Boolean) && owner && member && /^[A-Z][a-z]/.test(owner) ? member : undefined;
}
