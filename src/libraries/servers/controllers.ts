// Code shared by the frameworks whose routes are decorated methods of classes.
import type { Decorated, Expression, Search } from "../code.js";
import type { Hook, Layer, Request } from "../entries.js";
import type { Dialect } from "./additions.js";
import { withoutExceptions } from "./exceptions.js";

/** Middleware that a decorator lists for one route. */
export function listedMiddleware(dialect: Dialect, hooks: Hook[], request: Request, search: Search): Layer[] {
  const { signature, seesErrors } = dialect;
  const facts = [dialect.requestFact(request, undefined)];
  return hooks
    .filter(({ handler }) => handler.isGiven() && !dialect.errorHook?.(handler))
    .flatMap((hook) =>
      withoutExceptions<Hook & Layer>({ kind: "middleware", signature, seesErrors, facts, ...hook }, request, search),
    );
}

/**
 * The controllers that have a decorated method: its own class, and those that inherit it. `mark` identifies the
 * decorator that makes a class a controller.
 */
export function controllersWith(
  { owner }: Decorated,
  mark: { packages: string[]; name: string },
  search: Search,
): Expression[] {
  const isController = (type: Expression): boolean =>
    type.decorators().some(({ name, receiver }) => name === mark.name && mark.packages.includes(receiver.package));
  if (isController(owner)) return [owner, ...owner.heirs().filter(isController)];
  // A class that a function makes has no subclasses by name, so search all the controllers.
  const all = search.decorated(mark.packages, mark.name).map((each) => each.owner);
  return all.filter((controller) => controller.lineage().some((base) => base.mayBe(owner)));
}
