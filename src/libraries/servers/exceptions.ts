// Middleware that is told which requests to leave alone: `.unless(…)`, and Hono's `except(…)`.
import { not, words } from "../../flow/conditions.js";
import type { Expression } from "../code.js";
import type { Hook, Request } from "../entries.js";
import { HONO_PATHS } from "./path-patterns.js";
import { equalsText, matchesPattern, pathText } from "./path-texts.js";
import { anyOf, ANY_METHOD, covers, pathsIn, whenAll } from "./paths.js";

type Truth = boolean | undefined;

const HAVE_UNLESS = ["express-jwt", "koa-jwt"];
const PERHAPS = words("the request is one of its exceptions");

/** What is left of a hook on one route. */
export function withoutExceptions<Each extends Hook>(hook: Each, request: Request): Each[] {
  const made = hook.handler.origins()[0]?.calls.at(-1);
  const isUnless = made?.name === "unless" && HAVE_UNLESS.includes(made.receiver.package);
  if (!made || (!isUnless && (made.name !== "except" || made.receiver.package !== "hono"))) return [hook];
  const [given, ...wrapped] = made.arguments;
  if (!given) return [hook];
  const isLeft = isUnless
    ? (isListed(given, request) ?? PERHAPS)
    : anyOf(
        given
          .elements()
          .map((each) => (each.isFunction() ? PERHAPS : covers(pathsIn(each)[0]!, request.path, false, HONO_PATHS))),
      );
  if (isLeft === true) return [];
  const when = whenAll(hook.when, isLeft ? not(isLeft) : undefined);
  return isUnless
    ? [
        {
          ...hook,
          handler: made.self(),
          name: hook.handler.name() === "unless" ? made.receiver.package : hook.handler.name(),
          when,
        },
      ]
    : wrapped.flatMap((handler) => withoutExceptions({ ...hook, handler, when }, request));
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
