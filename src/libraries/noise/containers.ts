import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row } from "../model.js";
import { provided } from "../servers/nest-modules.js";

const BINDERS = ["inversify-binding-decorators", "@inversifyjs/binding-decorators"];
const PACKAGES = ["inversify", "tsyringe", "typedi", "@needle-di/core", ...BINDERS];

/** What the token is bound to by provider objects in NestJS's style, or else an instance of its class. */
function lookUp(call: LibraryCall, search: Search): Expression[] {
  const token = call.argument(0);
  const bound = search.objects("provide", token).flatMap((provider) => provided(provider, search));
  if (bound.length === 0) return byClass(call, search);
  // A class with a decorator may be provided as itself, too.
  return token.isClass() && token.decorators().length > 0 ? [...bound, token.instance()] : bound;
}

/** An instance of the class that the token is, or that the type argument names. */
export function byClass(call: LibraryCall, search: Search): Expression[] {
  // A call such as `new InjectionToken(…)` makes a token, and not the class that it stands for.
  const isClass = (given: Expression): boolean =>
    given.isClass() || given.origins().some(({ path }) => /(^|\.)[A-Z]+[a-z]\w*$/.test(path));
  return [[call.argument(0), ...call.typeArguments].find(isClass)?.instance() ?? search.unknown];
}

export function lookUpRow(methods: string, on?: RegExp): Row {
  return { methods, on, noise: true, looksUp: true, returns: lookUp };
}

interface Binding {
  token: Expression;
  /** @param resolve Gives what another token is bound to. */
  values(resolve: (token: Expression) => Expression[]): Expression[];
}

const MOST_ALIASES = 5;

/** `delay(() => Token)` and `new LazyServiceIdentifier(() => Token)` stand for their tokens. */
function withoutDelay(token: Expression): Expression {
  const made = token.origins()[0]?.calls[0];
  return made && /^(delay|LazyServiceIdentif\w+)$/.test(made.name) ? made.argument(0).returned() : token;
}

/** One of tsyringe's providers, or a class. */
function providerBinding(token: Expression, provider: Expression, container: Expression, search: Search): Binding {
  return {
    token,
    values(resolve) {
      if (provider.isClass()) return [provider.instance()];
      const [type, alias, factory] = ["useClass", "useToken", "useFactory"].map((key) => provider.property(key));
      if (type!.isGiven()) return [withoutDelay(type!).instance()];
      if (alias!.isGiven()) return resolve(alias!);
      const cached = factory!.origins()[0]?.calls.find(({ name }) => name.endsWith("CachingFactory"));
      return factory!.isGiven() ? [(cached?.argument(0) ?? factory!).returned(container)] : provided(provider, search);
    },
  };
}

/** What one call binds, as in `bind(token).to(Class)`, `register(token, { useClass })` or `Container.set(token, value)`. */
function bindingBy(call: LibraryCall, search: Search): Binding {
  const [first, second] = [call.argument(0), call.argument(1)];
  const { name, receiver } = call;
  if (name === "register") return providerBinding(first, second, call.self(), search);
  const token = name.startsWith("to") ? (receiver.calls.at(-1)?.argument(0) ?? search.unknown) : first;
  const values: Binding["values"] = (resolve) => {
    if (name === "to") return [first.instance()];
    if (name === "toSelf") return [token.instance()];
    if (name === "toConstantValue" || name === "toFunction") return [first];
    if (/^to(DynamicValue|Factory|Provider)$/.test(name)) return [first.returned(call.parameter(0))];
    if (name === "toService") return resolve(first);
    if (name === "toResolvedValue")
      return [first.returned(...second.elements().map((each) => search.oneOf(resolve(each))))];
    if (name === "set" || name === "registerInstance") return [second];
    return second.isGiven() && !second.isClass() ? resolve(second) : [(second.isGiven() ? second : first).instance()];
  };
  return { token, values };
}

/** `@provide(token)` binds its class, and `@registry` the providers that it lists. */
function declaredBindings(search: Search): Binding[] {
  return [
    ...search.decorated(BINDERS, "provide fluentProvide").map(({ decorator, owner }) => ({
      token: decorator.argument(0).isGiven() ? decorator.argument(0) : owner,
      values: () => [owner.instance()],
    })),
    ...search
      .calls(["tsyringe"], "registry")
      .flatMap((call) => call.argument(0).elements())
      .map((provider) => providerBinding(provider.property("token"), provider, search.unknown, search)),
  ];
}

/** The values bound to a token. A binding with an unknown token may be for any token, so it makes the answer open. */
export function boundTo(given: Expression, search: Search, aliases = 0): Expression[] {
  const token = withoutDelay(given);
  if (!token.isKnown() || aliases > MOST_ALIASES) return [];
  const bindings = [
    ...[
      ...search.callsAbout(
        ["inversify"],
        "to toSelf toConstantValue toFunction toDynamicValue toService toFactory toProvider toResolvedValue",
        token,
        true,
      ),
      ...search.callsAbout(["tsyringe"], "register registerSingleton registerType registerInstance", token),
      ...search.callsAbout(["typedi"], "set", token),
    ].map((call) => bindingBy(call, search)),
    ...declaredBindings(search),
  ];
  const resolve = (other: Expression): Expression[] => {
    const found = boundTo(other, search, aliases + 1);
    return found.length > 0 ? found : [search.unknown];
  };
  const bound = bindings.filter((each) => each.token.isKnown() && each.token.mayBe(token));
  const values = bound.flatMap((each) => each.values(resolve)).map((each) => (each.isGiven() ? each : search.unknown));
  const isOpen = bindings.some((each) => !each.token.isKnown());
  if (isOpen) return values.length > 0 ? [...values, search.unknown] : [];
  return values.length === 0 && token.isClass() && token.decorators().length > 0 ? [token.instance()] : values;
}

function listOf(bound: Expression[], search: Search): Expression[] {
  return bound.length > 0 && bound.every((each) => each.isKnown())
    ? bound.map((each) => each.list())
    : [search.unknown];
}

export const containers: Library = {
  name: "Containers",
  family: "Noise",
  packages: PACKAGES,
  injects(declaration, search) {
    const isOwn = ({ receiver }: LibraryCall): boolean => PACKAGES.includes(receiver.package);
    const decorators = declaration.decorators();
    if (![...decorators, ...declaration.within().decorators()].some(isOwn)) return [];
    // Other decorators ask for one binding by its name or its tag.
    const [asking, ...others] = decorators.filter(({ name }) => name !== "optional");
    if (others.length > 0 || (asking && !/^([iI]nject|injectAll|multiInject)$/.test(asking.name))) return [];
    const given = asking?.argument(0);
    const bound = boundTo(given?.isGiven() ? given : declaration.type(), search);
    return asking?.name === "injectAll" || asking?.name === "multiInject" ? listOf(bound, search) : bound;
  },
  rows: [
    {
      ...lookUpRow("get getAsync resolve"),
      returns(call, search) {
        const bound = boundTo(call.argument(0), search);
        return bound.length > 0 ? bound : byClass(call, search);
      },
    },
    {
      ...lookUpRow("getAll getAllAsync resolveAll"),
      returns: (call, search) => listOf(boundTo(call.argument(0), search), search),
    },
  ],
};
