// Makes the target of a call that could not be followed.
import type { Lifeline, Target } from "../../flow/code.js";
import { namedLifeline } from "../../flow/participants.js";
import { markLogger } from "../../libraries/noise/loggers.js";
import { ancestorsOf, implementationsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { joinName, nameOf, writtenName } from "../../syntax/names.js";
import { declaredName, holderOf, invocationOf, isAccess, isParameterBinding } from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { isPastLimit } from "../values/unknowns.js";
import { UNSEEN, type Value } from "../values/value.js";
import { isPromiseType } from "./endings.js";
import { lifelineOfType } from "./lifelines.js";
import { tagsOf } from "./targets.js";

function returnsPromise({ checker }: Project, callee: ts.Expression): boolean {
  const call = invocationOf(callee);
  return call !== undefined && isPromiseType(checker.getTypeAtLocation(call));
}

/** An unknown target that is named after the callee's declared type. */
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
  return markLogger({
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
  });
}

/** The declared target, with the reason that the callee's value is unknown. */
export function unknownTarget(project: Project, callee: ts.Expression, value: Value, declared: Target): Target {
  if (isPastLimit(value)) return { ...declared, why: () => `tracing \`${print(callee)}\` stopped at ${value.limit}` };
  return value === UNSEEN ? unseenTarget(project, callee, declared) : declared;
}

/** The target for code that is loaded or made at run time. The implementations of its type are given only as a hint. */
function unseenTarget(project: Project, callee: ts.Expression, declared: Target): Target {
  const why = (): string => {
    const member = isAccess(callee) ? declarationOf(project, callee) : undefined;
    const type = isAccess(callee) ? project.checker.getTypeAtLocation(callee.expression) : undefined;
    const candidates = member && type && project.isOwnTypes(member) ? implementationsOf(project, type, member) : [];
    const files = [...new Set(candidates.map((each) => project.siteOf(each).file))].toSorted();
    const hint = files.length > 0 ? `; its type allows those in ${files.join(", ")}` : "";
    return `\`${print(callee)}\` comes from a module or a proxy that is chosen while the program runs${hint}`;
  };
  return { ...declared, why };
}
