// Follows a value forwards from where it is made to all its uses. It goes by symbols alone, without frames.
import { ancestorsOf, contextualMember } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { accessesByDeclaration, accessesOf, declarationOf, referencesTo } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue } from "../../syntax/names.js";
import {
  accessedName,
  accessOn,
  argumentsOf,
  assignmentTo,
  calleeOf,
  constructorOf,
  declaredName,
  holderOf,
  invocationOf,
  isAccess,
  isAssignment,
  isFn,
  isInvocation,
  isParameterProperty,
  isReturned,
  isThis,
  logicalOperator,
  rootOf,
  methodCall,
  parametersOf,
  scopeOf,
  unwrap,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { mayHoldCode, takesCode } from "./data.js";

const MOST_PLACES = 2000;

export interface Uses {
  /** The expressions that may have the value. */
  places: ts.Node[];
  /** Where it reaches code that cannot be seen. */
  escapesAt: ts.Node[];
  /** Whether it is put in a property or a collection. */
  isKept: boolean;
  /** Set if a `"near"` search did not follow the value through such a property. */
  isCut?: true;
}

/** One step: the nodes that get the value next. A declaration stands for all its references. */
interface Move {
  to?(): ts.Node[];
  escapes?: boolean;
  isKept?: boolean;
}

/**
 * @param start An expression, or the declaration of a function, parameter or variable.
 * @param stores Which properties, collections and returns the value is followed through. For `"near"`, see `staysNear`.
 */
export function usesOf(project: Project, start: ts.Node, stores: "all" | "near" | "none" = "all"): Uses {
  return project.memo(`uses through ${stores}`, start, () => {
    const reached = new Set([start]);
    const uses: Uses = { places: [], escapesAt: [], isKept: false };
    for (const node of reached) {
      // A parameter is followed this way to find what becomes of a function that it is given.
      if (stores === "none" && ts.isParameter(start) && isNoFunctionAt(node)) continue;
      const isPlace = ts.isExpression(node);
      if (isPlace) uses.places.push(node);
      const move = isPlace
        ? moveFrom(project, node)
        : { to: () => readersOf(project, node), isKept: isParameterProperty(node) };
      if (move.escapes || reached.size > MOST_PLACES) uses.escapesAt.push(node);
      uses.isKept ||= move.isKept === true;
      if (reached.size > MOST_PLACES) break;
      const isFollowed = stores === "all" || !move.isKept || !isPlace || (stores === "near" && staysNear(node));
      if (isFollowed) for (const next of move.to?.() ?? []) reached.add(next);
      else if (stores === "near" && move.to) {
        uses.escapesAt.push(node);
        uses.isCut = true;
      }
      if (stores !== "none" && isParameterProperty(node))
        for (const next of memberReaders(project, node)) reached.add(next);
    }
    return uses;
  });
}

/**
 * The uses of a list or an object. Data that a function makes, such as `rows.map(…)` or `{ id, name }`, is not followed
 * through other objects' properties. Their readers are all over a project, and finding them would take most of a flow's
 * time.
 */
export function usesOfContainer(project: Project, made: ts.Node): Uses {
  const scope = scopeOf(made);
  const isFilled = ts.isObjectLiteralExpression(made) ? made.properties.length > 0 : ts.isCallExpression(made);
  const isList = ts.isArrayLiteralExpression(made);
  if (!(isFilled || isList) || !isFn(scope) || ts.isConstructorDeclaration(scope)) return usesOf(project, made);
  const near = usesOf(project, made, "near");
  const mayTakeCode = (): boolean =>
    (isList && mayHoldCode(project, made)) || takesCode(project, made as ts.Expression);
  return near.isCut && project.memo("mayTakeCode", made, mayTakeCode) ? usesOf(project, made) : near;
}

/** Whether a value is put in a field of `this`, or returned by a function that is no property of an object. */
function staysNear(value: ts.Node): boolean {
  const { parent } = wrapped(value);
  if (isReturned(value)) return !ts.isObjectLiteralElement(holderOfValue(scopeOf(value)) ?? scopeOf(value));
  return ts.isPropertyDeclaration(parent) || (isAssignment(parent) && isThis(rootOf(unwrap(parent.left))));
}

/** Whether it is the last `work` in `typeof work === "function" ? work() : work`. */
function isNoFunctionAt(node: ts.Node): boolean {
  const { parent } = wrapped(node);
  if (!ts.isIdentifier(node) || !ts.isConditionalExpression(parent) || unwrap(parent.whenFalse) !== node) return false;
  return /^typeof ([\w$]+) ===? ["']function["']$/.exec(unwrap(parent.condition).getText())?.[1] === node.text;
}

function readersOf(project: Project, declaration: ts.Node): ts.Node[] {
  if (ts.isClassElement(declaration) || ts.isObjectLiteralElement(declaration) || ts.isTypeElement(declaration)) {
    return memberReaders(project, declaration);
  }
  return referencesTo(project, declaration);
}

/** The accesses that may read a member, directly or through a type that its holder implements. */
function memberReaders(project: Project, member: ts.Node): ts.Node[] {
  if (declaredName(member) === undefined) return [];
  if (!isFn(member))
    return [member, contextOf(project, member)].flatMap((each) => (each ? accessesOf(project, each) : []));
  return [...accessesByDeclaration(project, member)].flatMap(([declared, uses]) =>
    standsInFor(project, member, declared) ? uses : [],
  );
}

function contextOf(project: Project, member: ts.Node): ts.Declaration | undefined {
  const holder = holderOf(member);
  return ts.isObjectLiteralExpression(holder) ? contextualMember(project, holder, declaredName(member)!) : undefined;
}

/** Whether an access that the checker resolves to `declared` may read this method. */
export function standsInFor(project: Project, method: ts.Node, declared: ts.Declaration | undefined): boolean {
  if (!declared) return false;
  if (declared === method || declared === contextOf(project, method)) return true;
  return ts.isTypeElement(declared)
    ? project.isOwn(declared)
    : ancestorsOf(project, holderOf(method)).includes(holderOf(declared));
}

function moveFrom(project: Project, expression: ts.Node): Move {
  const node = wrapped(expression);
  const { parent } = node;
  if (ts.isAwaitExpression(parent) || (ts.isConditionalExpression(parent) && parent.condition !== node))
    return { to: () => [parent] };
  if (isAssignment(parent)) {
    if (parent.left === node) return logicalOperator(parent) ? { to: () => [parent] } : {};
    const move = moveInto(project, unwrap(parent.left));
    return { ...move, to: () => [...(move.to?.() ?? []), parent] };
  }
  if (logicalOperator(parent))
    return logicalOperator(parent) === "&&" && (parent as ts.BinaryExpression).left === node
      ? {}
      : { to: () => [parent] };
  if (ts.isVariableDeclaration(parent) || ts.isParameter(parent) || ts.isBindingElement(parent))
    return { to: () => [parent] };
  if (ts.isPropertyDeclaration(parent) || ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
    return {
      to: () => [parent],
      isKept: true,
      escapes:
        isFn(expression) &&
        isInvocation(wrapped(parent.parent).parent ?? parent) &&
        !calledFunction(project, wrapped(parent.parent).parent as Invocation),
    };
  }
  if (ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node)) {
    return { to: () => directCalls(project, scopeOf(node)), isKept: true };
  }
  if (isInvocation(parent) && !invocationOf(node)) return moveAsArgument(project, parent, node);
  const access = accessOn(node);
  const call = access && invocationOf(access);
  if (call && builtinAsWritten(call).result === "bound") return { to: () => [call] };
  if (
    ts.isArrayLiteralExpression(parent) ||
    ts.isSpreadElement(parent) ||
    ts.isJsxExpression(parent) ||
    ts.isYieldExpression(parent)
  ) {
    return { escapes: true, isKept: true };
  }
  return {};
}

function moveInto(project: Project, target: ts.Expression): Move {
  const declaration = declarationOf(project, target);
  if (!isAccess(target)) return { to: () => (declaration ? [declaration] : []) };
  if (!declaration || accessedName(target) === undefined)
    return { to: () => elementReads(project, target.expression), isKept: true, escapes: true };
  if (!project.isOwn(declaration)) return { isKept: true, escapes: true };
  return { to: () => accessesOf(project, declaration), isKept: true };
}

function moveAsArgument(project: Project, call: Invocation, argument: ts.Node): Move {
  const index = argumentsOf(call).indexOf(argument as ts.Expression);
  const fn = calledFunction(project, call);
  const parameter = fn && parametersOf(fn)[index];
  if (parameter) return parameter.dotDotDotToken ? { escapes: true } : { to: () => [parameter] };
  if (fn && !parametersOf(fn).at(-1)?.dotDotDotToken) return {};
  const method = methodCall(call);
  const { adds, onlyReads, result } = builtinAsWritten(call);
  if (result === "first" && index === 0) return { to: () => [call] };
  if (result === "proxyOfFirst" && index === 0) {
    const handler = unwrap(argumentsOf(call)[1] ?? call);
    const traps = ts.isObjectLiteralExpression(handler)
      ? handler.properties.map((each) => (ts.isPropertyAssignment(each) ? each.initializer : each))
      : [];
    return { to: () => [call, ...traps.flatMap((trap) => parametersOf(trap).slice(0, 1))], escapes: true };
  }
  if (method && index >= (adds?.from ?? Infinity) && isDeclaredByLib(project, method.access)) {
    return { to: () => elementReads(project, method.receiver), isKept: true };
  }
  if (method && onlyReads && !result && isDeclaredByLib(project, method.access)) return {};
  return { escapes: true };
}

function isDeclaredByLib(project: Project, node: ts.Node): boolean {
  const declaration = declarationOf(project, node);
  return declaration !== undefined && project.isLib(declaration);
}

/** The function that the types say a call runs, if it has a body. */
function calledFunction(project: Project, call: Invocation): ts.Node | undefined {
  const declaration = declarationOf(project, calleeOf(call));
  if (!declaration || !project.isOwn(declaration)) return undefined;
  if (ts.isClassLike(declaration)) return constructorOf(declaration);
  const initializer = (declaration as ts.VariableDeclaration).initializer;
  return [declaration, initializer && !ts.isParameter(declaration) && unwrap(initializer)].find(
    (node): node is ts.Declaration => !!node && isFn(node),
  );
}

/** The calls that name `fn` itself. A getter is called by reading it. */
function directCalls(project: Project, fn: ts.Node): ts.Node[] {
  const { parent } = wrapped(fn);
  const holder = ts.isExpression(fn) ? parent : fn;
  if (isInvocation(holder)) return [holder];
  const readers = declaredName(holder) === undefined ? [] : readersOf(project, holder);
  return ts.isGetAccessor(fn) ? readers : readers.flatMap((reader) => invocationOf(reader) ?? []);
}

/** `map.get(key)` and `table[key]`, wherever the variable or field that `container` names is read. */
function elementReads(project: Project, container: ts.Expression): ts.Node[] {
  const declaration = declarationOf(project, unwrap(container));
  const readers = declaration
    ? [
        ...readersOf(project, declaration),
        ...(isParameterProperty(declaration) ? memberReaders(project, declaration) : []),
      ]
    : [];
  return readers.flatMap((reader): ts.Node[] => {
    const access = ts.isExpression(reader) ? accessOn(reader) : undefined;
    if (!access) return [];
    if (ts.isElementAccessExpression(access))
      return assignmentTo(access) && !logicalOperator(assignmentTo(access)!) ? [] : [access];
    return builtinAsWritten(invocationOf(access) ?? access).result === "lookup" ? [invocationOf(access)!] : [];
  });
}
