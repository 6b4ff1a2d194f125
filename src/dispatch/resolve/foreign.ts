// Targets with no body to open: those in packages, and those that are not known.
import { namedLifeline } from "../../flow/participants.js";
import type { Lifeline, Target } from "../../flow/code.js";
import { ts } from "../../syntax/compiler.js";
import { ancestorsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { joinName, nameOf, writtenName } from "../../syntax/names.js";
import {
  isParameterBinding,
  declaredName,
  holderOf,
  invocationOf,
  isAccess,
  isInvocation,
  isThis,
  unwrap,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import type { External } from "../values/value.js";
import { lifelineOfType } from "./lifelines.js";
import { isPromiseType, tagsOf } from "./targets.js";

function returnsPromise({ checker }: Project, callee: ts.Expression): boolean {
  const call = invocationOf(callee);
  return call !== undefined && isPromiseType(checker.getTypeAtLocation(call));
}

export function externalTarget(project: Project, value: External, callee: ts.Expression): Target {
  const { package: name, unresolved } = value.origin;
  const call = invocationOf(callee);
  const method = writtenName(callee);
  const receiver = isAccess(callee) ? unwrap(callee.expression) : undefined;
  const member = receiver && declarationOf(project, callee);
  const owner =
    (member && nameOf(member)?.owner) ??
    (receiver && !isInvocation(receiver) && !isThis(receiver) ? writtenName(receiver) : undefined);
  const label = project.config.external[name] ?? name;
  const isNew = call !== undefined && ts.isNewExpression(call);
  // In `db.user.create`, `user` is the package's too, and says what is created.
  const group =
    receiver && isAccess(receiver) && !isThis(receiver.expression) ? declarationOf(project, receiver) : undefined;
  const isGrouped = receiver && isAccess(receiver) && (group ? !project.isOwnTypes(group) : value.key.endsWith(".."));
  return {
    id: `${name} ${method}`,
    callee: isNew ? `${method}.constructor` : joinName({ owner, name: method }),
    name: method,
    label: isNew ? `new ${method}` : isGrouped ? `${writtenName(receiver)}.${method}` : method,
    owners: [...(owner ? [owner] : []), name],
    form: unresolved && name.startsWith(".") ? "unknown" : "external",
    lifeline: value.participant ? namedLifeline(value.participant) : { id: `package:${label}`, label, kind: "package" },
    tags: {},
    returnsPromise: () => returnsPromise(project, callee),
    why: () => (unresolved ? `the import of "${unresolved.specifier}" does not resolve` : `it belongs to ${name}`),
    ...(unresolved && { unresolvedImport: unresolved }),
  };
}

/** The call as its declared type has it. */
export function declaredTarget(project: Project, callee: ts.Expression, participant?: string): Target {
  const name = writtenName(callee);
  const declaration = declarationOf(project, callee);
  const member = isAccess(callee) ? declaration : undefined;
  const owner = member && nameOf(member)?.owner;
  const typeAt = project.checker.getTypeAtLocation(isAccess(callee) ? callee.expression : callee).getNonNullableType();
  const typeName =
    (typeAt.aliasSymbol ?? typeAt.getSymbol())?.name.replace(/^__.*|^(Array|Map|Record)$/, "") || undefined;
  const isParameter = declaration && !member && isParameterBinding(declaration);
  const label = typeName ?? (isAccess(callee) ? writtenName(callee.expression) : isParameter ? "caller" : name);
  const lifeline: Lifeline = owner
    ? lifelineOfType(project, holderOf(member), owner)
    : { id: `unknown:${label}`, label, kind: "object" };
  const ancestors = owner ? ancestorsOf(project, holderOf(member)).map(declaredName) : [];
  return {
    id: `unknown ${name}`,
    callee: joinName({ owner: owner ?? (isAccess(callee) && !name.includes("[") ? label : undefined), name }),
    name,
    owners: [...new Set([owner, typeName, ...ancestors].filter((each) => each !== undefined))],
    form: "unknown",
    lifeline: participant ? namedLifeline(participant) : lifeline,
    tags: tagsOf(project, member),
    returnsPromise: () => returnsPromise(project, callee),
    why() {
      if (isParameter) return `\`${name}\` is a parameter, and what is passed for it cannot be seen`;
      if (owner)
        return `no value was traced for \`${print(callee)}\`, and nothing in the project is known to supply ${owner}.${name}`;
      return `no value was traced for \`${print(callee)}\`, and its type names no function`;
    },
  };
}
