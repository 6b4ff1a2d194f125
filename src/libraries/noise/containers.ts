import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row } from "../model.js";
import { provided } from "../servers/nest-modules.js";

/** What provider objects bind the token to, as NestJS and Angular write them, or else its class. */
function lookUp(call: LibraryCall, search: Search): Expression[] {
  const token = call.argument(0);
  const bound = search.objects("provide", token).flatMap((provider) => provided(provider, search));
  if (bound.length === 0) return byClass(call, search);
  // A class with a decorator may be provided as itself, too.
  return token.isClass() && token.decorators().length > 0 ? [...bound, token.instance()] : bound;
}

/** An instance of the class that the token is, or that the type argument names. */
function byClass(call: LibraryCall, search: Search): Expression[] {
  // A call such as `new InjectionToken(…)` makes a token, which is not what it stands for.
  const isClass = (given: Expression): boolean =>
    given.isClass() || given.origins().some(({ path }) => /(^|\.)[A-Z]+[a-z]\w*$/.test(path));
  return [[call.argument(0), ...call.typeArguments].find(isClass)?.instance() ?? search.unknown];
}

export function lookUpRow(methods: string, on?: RegExp): Row {
  return { methods, on, noise: true, looksUp: true, returns: lookUp };
}

export const containers: Library = {
  name: "Containers",
  family: "Noise",
  packages: ["inversify", "tsyringe", "typedi", "@needle-di/core"],
  rows: [{ ...lookUpRow("get getAsync resolve"), returns: byClass }],
};
