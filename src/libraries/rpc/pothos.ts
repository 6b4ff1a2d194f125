import { shownSubject } from "../../base/secrets.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Layer, Signature } from "../entries.js";
import type { Library } from "../model.js";
import { fieldEntry, resolverOf, type Field } from "./graphql.js";

const PACKAGES = ["@pothos/core"];
const ROOT = /^(query|mutation|subscription)(?=Type|Field)/;
const TYPES = `queryType mutationType subscriptionType objectType interfaceType implement node prismaObject prismaNode
  drizzleObject drizzleNode loadableObject loadableInterface loadableNode simpleObject`;
const OWNERS = "query mutation subscription object interface prismaObject drizzleObject".split(" ");
const FIELDS = OWNERS.map((owner) => `${owner}Field ${owner}Fields`).join(" ");
const MOST_NESTING = 3;

function optionsOf(call: LibraryCall): Expression | undefined {
  return call.arguments.findLast((each) => each.isObject());
}

/** The type that a call defines or adds fields to. */
function typeOf(call: LibraryCall, depth = 0): string {
  const root = ROOT.exec(call.name)?.[0];
  if (root) return root[0]!.toUpperCase() + root.slice(1);
  const options = optionsOf(call);
  const own = options?.property("name").constant() ?? options?.property("variant").constant();
  const given = call.name === "implement" ? call.self() : call.argument(0);
  // A reference leads to the call that made it.
  const made = depth < MOST_NESTING ? given.origins()[0]?.calls[1] : undefined;
  return own ?? given.constant() ?? (made ? typeOf(made, depth + 1) : (given.name() ?? ""));
}

/** `admin` for `{ admin: true }`, and `permission edit` for `{ permission: "edit" }`. */
function scopesIn(map: Expression, depth = 0): string[] {
  return map.members().flatMap(({ name, value }) => {
    if (name.startsWith("$") && value.isObject()) return depth < MOST_NESTING ? scopesIn(value, depth + 1) : [];
    return [name, ...(value.isTrue() ? [] : [value.constant() ?? []].flat())];
  });
}

/** Scopes are a map, or a function that gives a map or an answer. */
function scopeLayers(scopes: Expression, call: LibraryCall, signature?: Signature): Layer[] {
  if (!scopes.isGiven()) return [];
  const subject = shownSubject(scopesIn(scopes.isFunction() ? scopes.returned() : scopes).join(" "));
  const name = subject ? `authScopes ${subject}` : "authScopes";
  if (!scopes.isFunction()) return [{ kind: "before", handler: call.self(), name }];
  const refuses = { thrown: "ForbiddenError", isByAnyResult: true } as const;
  return [{ kind: "before", handler: scopes, name, signature, refuses }];
}

/** The guards that the options of a type or a field declare. */
function guardsIn(options: Expression | undefined, call: LibraryCall, signature: Signature): Layer[] {
  if (!options) return [];
  const authz = options.property("authz");
  const rules = authz
    .property("rules")
    .elements()
    .flatMap((rule) => rule.constant() ?? []);
  const name = ["authz", shownSubject(rules.join(" "))].filter(Boolean).join(" ");
  return [
    ...(authz.isKnown() ? [{ kind: "before", handler: call.self(), name } as const] : []),
    ...scopeLayers(options.property("authScopes"), call, signature),
  ];
}

/** The scopes of a field's type come first, then those of `withAuth`, then its own. */
function layersOf(type: string, made: LibraryCall, options: Expression, signature: Signature, search: Search): Layer[] {
  const isSkipped = options.property("skipTypeScopes").isTrue() && !ROOT.test(`${type.toLowerCase()}Type`);
  const definitions = isSkipped ? [] : search.calls(PACKAGES, TYPES).filter((call) => typeOf(call) === type);
  const ofType = { ...signature, parameters: signature.parameters.toSpliced(1, 1) };
  return [
    ...definitions.flatMap((call) => guardsIn(optionsOf(call), call, ofType)),
    ...made.receiver.calls.flatMap((call) =>
      call.name === "withAuth" ? scopeLayers(call.argument(0), call, signature) : [],
    ),
    ...guardsIn(options, made, signature),
  ];
}

function fieldOf(
  type: string,
  name: string,
  made: LibraryCall,
  options: Expression | undefined,
  search: Search,
): Field[] {
  const resolver = options && resolverOf(options);
  return resolver
    ? [{ type, name, resolver, layers: (signature) => layersOf(type, made, options, signature, search) }]
    : [];
}

/** The fields that the functions of a call give, when they are handed a field builder. */
function fieldsOf(call: LibraryCall, search: Search): Field[] {
  const makers = [call.arguments.at(-1), optionsOf(call)?.property("fields")].filter((each) => each?.isFunction());
  return makers
    .map((maker) => maker!.returned(call.parameter(0)))
    .flatMap((value) =>
      call.name.endsWith("Field") ? [{ name: call.arguments.at(-2)?.constant() ?? "…", value }] : value.members(),
    )
    .flatMap(({ name, value }) => {
      const made = value.origins()[0]?.calls.at(-1);
      // A connection's own options come before those of its edges.
      const options = made?.arguments.find((each) => each.isObject());
      return made ? fieldOf(typeOf(call), name, made, options, search) : [];
    });
}

/** A plugin of the project's own, or one with rules that are not read here, may stop any field. */
function hasUnseenPlugin(search: Search): boolean {
  const isRead = (name: string): boolean => name.startsWith("@pothos/") && name !== "@pothos/plugin-directives";
  return search
    .calls(PACKAGES, "queryType")
    .flatMap(({ receiver }) => receiver.calls[0]?.argument(0).property("plugins").elements() ?? [])
    .some((plugin) => plugin.isGiven() && !plugin.origins().some((origin) => isRead(origin.package)));
}

function fields(search: Search): Field[] {
  return [
    ...search.calls(PACKAGES, `${TYPES} ${FIELDS}`).flatMap((call) => fieldsOf(call, search)),
    ...search
      .calls(PACKAGES, "relayMutationField")
      .flatMap((call) => fieldOf("Mutation", call.argument(0).constant() ?? "…", call, call.argument(2), search)),
  ];
}

export const pothos: Library = {
  name: "Pothos",
  family: "RPC and GraphQL",
  packages: PACKAGES,
  declared: {
    kind: "route",
    actor: CLIENT,
    isProcedure: true,
    find(search) {
      const unseen = hasUnseenPlugin(search) ? ["a plugin"] : [];
      return fields(search).map((field) => fieldEntry(field, search, unseen));
    },
  },
  rows: [],
};
