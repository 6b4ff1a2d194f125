// NestJS's modules and providers: which value a token stands for, and which modules make up an application.
import { once } from "../../base/collections.js";
import type { Expression, LibraryCall, Search } from "../code.js";

export const COMMON = ["@nestjs/common"];
export const CORE = ["@nestjs/core"];

const MOST_ALIASES = 5;

/** The decorators of this name on a declaration, in the order in which they are applied. */
export function decoratorsNamed(declaration: Expression, name: string): LibraryCall[] {
  return declaration
    .decorators()
    .filter((call) => call.name === name && COMMON.includes(call.receiver.package))
    .toReversed();
}

/** Its `imports`, `providers` or `controllers`. A dynamic module is an object with the same keys. */
export function listed(module: Expression, key: string): Expression[] {
  const holders = [module, ...decoratorsNamed(module, "Module").map((call) => call.argument(0))];
  return holders
    .flatMap((holder) => holder.property(key).elements())
    .filter((each) => each.isGiven())
    .map(withoutForwardRef);
}

function membersOf(module: Expression): Expression[] {
  return [...listed(module, "providers"), ...listed(module, "controllers")];
}

/** The modules that list a provider or a controller. */
export function modulesWith(member: Expression, search: Search): Expression[] {
  return search
    .once("the members of NestJS's modules", () =>
      search.decorated(COMMON, "Module").map(({ owner }) => ({ owner, members: membersOf(owner) })),
    )
    .flatMap(({ owner, members }) => (members.some((each) => each.mayBe(member)) ? [owner] : []));
}

function withoutForwardRef(given: Expression): Expression {
  const made = given.origins()[0]?.calls[0];
  return made?.name === "forwardRef" ? made.argument(0).returned() : given;
}

/** A module and all that it imports, in the order in which NestJS reads them. */
export function modulesUnder(root: Expression, found: Expression[] = []): Expression[] {
  if (root.origins().length > 0 || found.some((each) => each.mayBe(root))) return found;
  found.push(root);
  const dynamic = root.isObject() ? [root.property("module")] : [];
  for (const inner of [...dynamic, ...listed(root, "imports")].filter((each) => each.isKnown()))
    modulesUnder(inner, found);
  return found;
}

/** A module, and the modules that it re-exports. */
function withExported(module: Expression, found: Expression[] = []): Expression[] {
  if (found.some((each) => each.mayBe(module))) return found;
  found.push(module);
  const holders = module.isObject() ? [module, module.property("module")] : [module];
  const exported = holders.flatMap((holder) => listed(holder, "exports"));
  for (const inner of exported.filter((each) => decoratorsNamed(each, "Module").length > 0)) withExported(inner, found);
  return found;
}

/** What a provider object gives. */
export function provided(provider: Expression, search: Search, aliases = 0): Expression[] {
  const resolve = (token: Expression): Expression[] => {
    const bound = aliases < MOST_ALIASES ? search.objects("provide", token) : [];
    return bound.length > 0 ? bound.flatMap((each) => provided(each, search, aliases + 1)) : [token.instance()];
  };
  const [type, value, factory, existing] = ["useClass", "useValue", "useFactory", "useExisting"].map((key) =>
    provider.property(key),
  ) as [Expression, Expression, Expression, Expression];
  if (type.isGiven()) return [type.instance()];
  if (existing.isGiven()) return resolve(existing);
  if (!factory.isGiven()) return [value];
  const tokens = provider.property("inject").elements();
  return [factory.returned(...tokens.map((token) => resolve(token)[0]!))];
}

/** What is injected for a constructor's parameter or for a field. It is empty if no provider object binds its token. */
export function injected(declaration: Expression, search: Search): Expression[] {
  const given = decoratorsNamed(declaration, "Inject")[0]?.argument(0);
  const consumer = declaration.within();
  // The front end of the same repository may have a container whose providers look the same.
  const packages = consumer.decorators().map(({ receiver }) => receiver.package);
  if (!given && packages.length > 0 && !packages.some((name) => name.includes("nest"))) return [];
  const token = given?.isGiven() ? withoutForwardRef(given) : declaration.type();
  const providers = search.objects("provide", token);
  // A class that no provider object binds is provided as itself, and never as a subclass.
  const isProvidedAsItself =
    token.isClass() && (given !== undefined || decoratorsNamed(token, "Injectable").length > 0);
  if (providers.length === 0) return isProvidedAsItself ? [token.instance()] : [];

  // A module's own binding comes before those of the modules that it imports.
  const boundIn = (modules: Expression[]): Expression[] | undefined => {
    const members = modules.flatMap(membersOf);
    const bound = [...providers, token].filter((each) => members.some((member) => member.mayBe(each)));
    return bound.length > 0 ? bound : undefined;
  };
  const homes = modulesWith(consumer, search);
  const imported = once(() => homes.flatMap((home) => listed(home, "imports")));
  const exporting = (): Expression[] =>
    imported()
      .flatMap((module) => withExported(module))
      .filter((module) =>
        listed(module, "exports").some((each) => [token, ...providers].some((own) => each.mayBe(own))),
      );
  const nearest = boundIn(homes) ?? boundIn(exporting()) ?? boundIn(imported());
  return (nearest ?? [...providers, ...(modulesWith(token, search).length > 0 ? [token] : [])]).flatMap((each) =>
    each === token ? [token.instance()] : provided(each, search),
  );
}
