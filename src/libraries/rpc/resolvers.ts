// Schemas that are given their resolvers in maps, and those that are built from the classes of graphql-js.
import { CLIENT } from "../../flow/model.js";
import type { Expression, Member, Search } from "../code.js";
import type { Library } from "../model.js";
import {
  contextMember,
  endpointOf,
  fieldEntry,
  optionsOf,
  resolverOf,
  SERVERS,
  servingCalls,
  type Field,
} from "./graphql.js";

const BUILDERS = ["@graphql-tools/schema", "@graphql-tools/merge", "graphql-tools", "@apollo/subgraph", ...SERVERS];
const AROUND = ["shield", "middleware", "resolvers", "subscriptions"].map((name) => `graphql-${name}`);
const MOST_MERGES = 4;

/** The members of an object, of a list of objects, or of those that a package's function merges. */
function mergedMembers(given: Expression, merges = 0): Member[] {
  return given.elements().flatMap((part) => {
    const made = merges < MOST_MERGES ? part.origins()[0]?.calls.at(-1) : undefined;
    if (made?.name === "composeResolvers") return mergedMembers(made.argument(0), merges + 1);
    const isMerge = made && /merge/.test(made.name === "()" ? made.receiver.package : made.name);
    return isMerge ? made.arguments.flatMap((each) => mergedMembers(each, merges + 1)) : part.members();
  });
}

function fieldsOf(type: string, fields: Expression): Field[] {
  return mergedMembers(fields).flatMap(({ name, value }) => {
    const resolver = /^__(resolveType|isTypeOf)$/.test(name) ? undefined : resolverOf(value);
    return resolver ? [{ type, name, resolver }] : [];
  });
}

/**
 * The fields of the resolver maps. Maps are often collected from files by a glob, so any object with a root type
 * counts.
 */
function mappedFields(search: Search): Field[] {
  const given = [
    ...servingCalls(search),
    ...search.calls(BUILDERS, "makeExecutableSchema createSchema buildSubgraphSchema"),
  ]
    .flatMap((call) => optionsOf(call).elements())
    .map((options) => options.property("resolvers"));
  const maps = [...given, ...["Query", "Mutation", "Subscription"].flatMap((root) => search.objects(root))];
  const roots = servingCalls(search).map((call) => optionsOf(call).property("rootValue"));
  return [
    ...maps
      .flatMap((map) => mergedMembers(map))
      .flatMap(({ name, value }) => (/^[A-Z]/.test(name) ? fieldsOf(name, value) : [])),
    ...roots.flatMap((root) => fieldsOf("", root)),
  ];
}

function builtFields(search: Search): Field[] {
  const schemas = search.calls(["graphql"], "GraphQLSchema").map((call) => call.argument(0));
  return search.calls(["graphql"], "GraphQLObjectType").flatMap((call) => {
    // A root type may have any name.
    const root = ["Query", "Mutation", "Subscription"].find((name) =>
      schemas.some((schema) => schema.property(name.toLowerCase()).origins()[0]?.calls[0]?.isWrittenAs(call)),
    );
    const fields = call.argument(0).property("fields");
    const type = root ?? call.argument(0).property("name").constant() ?? "";
    return fieldsOf(type, fields.isFunction() ? fields.returned() : fields);
  });
}

export const resolvers: Library = {
  name: "GraphQL's resolvers",
  family: "RPC and GraphQL",
  packages: ["graphql", ...BUILDERS, ...AROUND],
  members: (owner, name, search) =>
    name === "graphqlEndpoint" ? endpointOf(owner) : contextMember(owner, name, search),
  declared: {
    kind: "route",
    actor: CLIENT,
    isProcedure: true,
    find: (search) => [...mappedFields(search), ...builtFields(search)].map((field) => fieldEntry(field, search)),
  },
  rows: [
    {
      methods: "publish",
      effect: "send",
      system: () => "events",
      subject: (call) =>
        call
          .argument(0)
          .template()
          ?.replace(/^:[\w$]+$/, "") || undefined,
    },
    {
      methods: `GraphQLError createGraphQLError ApolloError AuthenticationError ForbiddenError UserInputError ValidationError gql`,
      noise: true,
    },
  ],
};
