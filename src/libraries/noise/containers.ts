import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row } from "../model.js";
import { provided } from "../servers/nest-modules.js";

const PACKAGES = ["inversify", "tsyringe", "typedi", "@needle-di/core"];

/** What provider objects bind the token to, as NestJS writes them, or else its class. */
function lookUp(call: LibraryCall, search: Search): Expression[] {
  const token = call.argument(0);
  const bound = search.objects("provide", token).flatMap((provider) => provided(provider, search));
  if (bound.length === 0) return byClass(call, search);
  // A class with a decorator may be provided as itself, too.
  return token.isClass() && token.decorators().length > 0 ? [...bound, token.instance()] : bound;
}

/** An instance of the class that the token is, or that the type argument names. */
export function byClass(call: LibraryCall, search: Search): Expression[] {
  // A call such as `new InjectionToken(…)` makes a token, which is not what it stands for.
  const isClass = (given: Expression): boolean =>
    given.isClass() || given.origins().some(({ path }) => /(^|\.)[A-Z]+[a-z]\w*$/.test(path));
  return [[call.argument(0), ...call.typeArguments].find(isClass)?.instance() ?? search.unknown];
}

export function lookUpRow(methods: string, on?: RegExp): Row {
  return { methods, on, noise: true, looksUp: true, returns: lookUp };
}

interface Binding {
  token: Expression;
  values(): Expression[];
}

/** What one call binds, as in `bind(token).to(Class)`, `register(token, { useClass })` or `Container.set(token, value)`. */
function bindingBy(call: LibraryCall, search: Search): Binding {
  const [first, second] = [call.argument(0), call.argument(1)];
  const { name, receiver } = call;
  const token = name.startsWith("to") ? (receiver.calls.at(-1)?.argument(0) ?? search.unknown) : first;
  const values = (): Expression[] => {
    if (name === "to") return [first.instance()];
    if (name === "toSelf") return [token.instance()];
    if (name === "toConstantValue") return [first];
    if (name === "toDynamicValue") return [first.returned(search.unknown)];
    if (name === "set" || name === "registerInstance") return [second];
    if (name === "registerSingleton") return [(second.isGiven() ? second : first).instance()];
    if (name !== "register") return [search.unknown];
    return second.isClass() ? [second.instance()] : provided(second, search);
  };
  return { token, values };
}

/** A token that is not known may be any, so a binding of one leaves the answer open. */
function boundTo(token: Expression, search: Search): Expression[] {
  if (!token.isKnown()) return [];
  const bindings = [
    ...search.calls(["inversify"], "to toSelf toConstantValue toDynamicValue toService toFactory toResolvedValue"),
    ...search.callsBesideImport(["tsyringe"], "register registerSingleton registerInstance"),
    ...search.callsBesideImport(["typedi"], "set"),
  ].map((call) => bindingBy(call, search));
  const bound = bindings.filter((each) => each.token.isKnown() && each.token.mayBe(token));
  const values = bound.flatMap((each) => each.values()).map((each) => (each.isGiven() ? each : search.unknown));
  const isOpen = bindings.some((each) => !each.token.isKnown());
  if (isOpen) return values.length > 0 ? [...values, search.unknown] : [];
  return values.length === 0 && token.isClass() && token.decorators().length > 0 ? [token.instance()] : values;
}

export const containers: Library = {
  name: "Containers",
  family: "Noise",
  packages: PACKAGES,
  injects(declaration, search) {
    const isOwn = ({ receiver }: LibraryCall): boolean => PACKAGES.includes(receiver.package);
    const decorators = declaration.decorators();
    if (![...decorators, ...declaration.within().decorators()].some(isOwn)) return [];
    // Other decorators ask for a list, or for one binding by its name.
    if (decorators.some(({ name }) => !/^[iI]nject$/.test(name))) return [];
    const given = decorators[0]?.argument(0);
    return boundTo(given?.isGiven() ? given : declaration.type(), search);
  },
  rows: [
    {
      ...lookUpRow("get getAsync resolve"),
      returns(call, search) {
        const bound = boundTo(call.argument(0), search);
        return bound.length > 0 ? bound : byClass(call, search);
      },
    },
  ],
};
