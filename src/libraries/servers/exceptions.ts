// Middleware that a package builds from other middleware: with exceptions, as in `.unless(…)` and Hono's `except(…)`,
// or as alternatives.
import { not, words, type Condition } from "../../flow/conditions.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Hook, Request } from "../entries.js";
import { verifiersBehind } from "./passport.js";
import { HONO_PATHS } from "./path-patterns.js";
import { equalsText, matchesPattern, pathText } from "./path-texts.js";
import { anyOf, ANY_METHOD, covers, pathsIn, whenAll } from "./paths.js";

type Truth = boolean | undefined;

const HAVE_UNLESS = ["express-jwt", "koa-jwt"];
const GIVE_UNLESS = ["express-unless", "koa-unless"];
const PERHAPS = words("the request is one of its exceptions");

/** Expands a hook into those that it runs on a route. */
export function withoutExceptions<Each extends Hook>(hook: Each, request: Request, search: Search): Each[] {
  const made = hook.handler.origins()[0]?.calls.at(-1);
  if (!made) return [hook];
  const { name, receiver } = made;
  const each = (handlers: Expression[], when?: Condition, more?: Partial<Hook>): Each[] =>
    handlers
      .flatMap((handler) => handler.elements())
      .flatMap((handler) =>
        withoutExceptions({ ...hook, ...more, handler, when: whenAll(hook.when, when) }, request, search),
      );
  const unless = (isLeft: boolean | Condition, handlers: Expression[], more?: Partial<Hook>): Each[] =>
    isLeft === true ? [] : each(handlers, isLeft ? not(isLeft) : undefined, more);
  const inTurn = (handlers: Expression[]): Each[] =>
    handlers.flatMap((handler, index) =>
      each([handler], index > 0 ? words("those before it have failed") : undefined, {
        isCombined: true,
        ...(index < handlers.length - 1 && { isTried: true }),
      }),
    );

  if (name === "unless" && HAVE_UNLESS.includes(receiver.package)) {
    const own = hook.handler.name() === "unless" ? receiver.package : hook.handler.name();
    return unless(isListed(made.argument(0), request) ?? PERHAPS, [made.self()], { name: own });
  }
  if (GIVE_UNLESS.includes(receiver.package) && made.writtenSelf().isFunction())
    return unless(isListed(made.argument(0), request) ?? PERHAPS, [made.writtenSelf()]);
  if (receiver.package === "hono" && name === "except") {
    const isExcepted = (given: Expression): boolean | Condition =>
      given.isFunction() ? PERHAPS : covers(pathsIn(given)[0]!, request.path, false, HONO_PATHS);
    return unless(anyOf(made.argument(0).elements().map(isExcepted)), made.arguments.slice(1), { isCombined: true });
  }
  if (receiver.package === "hono" && name === "every") return each(made.arguments, undefined, { isCombined: true });
  if (receiver.package === "hono" && name === "some") return inTurn(made.arguments);
  if (receiver.package === "fastify" && name === "auth") {
    const isAll = made.argument(1).property("relation").constant() === "and";
    return isAll ? each([made.argument(0)]) : inTurn(made.argument(0).elements());
  }
  const verifiers = verifiersBehind(made, search);
  if (verifiers.length > 0)
    return [hook, ...verifiers.map((own) => ({ ...hook, ...own, when: whenAll(hook.when, own.when) }))];
  const wrapped = middlewareGiven(made, hook);
  return [hook, ...each(wrapped, words(`${made.writtenName()} runs it`))];
}

/**
 * The project's middleware that is passed to a package with no model. It is assumed to run, under an unknown condition.
 */
function middlewareGiven(made: LibraryCall, { signature }: Hook): Expression[] {
  if (made.receiver.isModelled || signature?.next === undefined) return [];
  return made.arguments
    .flatMap((each) => each.elements())
    .filter((each) => each.isFunction() && each.parameters().length === signature.next! + 1);
}

function isListed(options: Expression, { method, path }: Request): Truth {
  if (!options.isObject()) return undefined;
  const listed = (list: Expression, fits: (each: Expression) => Truth): Truth => {
    const truths = list.isGiven()
      ? list.elements().map((each) => fits(each) && (each.isSureElement() || undefined))
      : [];
    return truths.includes(true) || (truths.includes(undefined) ? undefined : false);
  };
  const hasMethod = (list: Expression): Truth =>
    listed(list, (each) => (method === ANY_METHOD || !each.constant() ? undefined : each.constant() === method));
  const hasPath = (each: Expression): Truth => {
    if (each.isObject()) {
      const methods = [each.property("methods"), each.property("method")].find((list) => list.isGiven());
      const truths = [listed(each.property("url"), hasPath), !methods || hasMethod(methods)];
      return truths.includes(false) ? false : truths.every(Boolean) || undefined;
    }
    const [pattern, text] = [each.pattern(), each.constant()];
    if (pattern) return matchesPattern(pathText(path), pattern);
    return text === undefined ? undefined : equalsText(pathText(path), text);
  };
  if (options.property("useOriginalUrl").isGiven()) return undefined;
  const truths = [listed(options.property("path"), hasPath), hasMethod(options.property("method"))];
  const hasMore = ["custom", "ext"].some((name) => options.property(name).isGiven());
  return truths.includes(true) || (hasMore || truths.includes(undefined) ? undefined : false);
}
