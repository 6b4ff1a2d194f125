import type { Expression, LibraryCall } from "../code.js";
import type { Library } from "../model.js";

/** A subject is a string, a class, or an object that `subject("Post", post)` has marked. */
function subjectType(given: Expression): string | undefined {
  const marked = given.origins()[0]?.calls.findLast(({ name }) => name === "subject");
  return given.constant() ?? marked?.argument(0).constant() ?? (given.isClass() ? given.name() : undefined);
}

function permission(call: LibraryCall): string | undefined {
  return [call.argument(0).constant(), subjectType(call.argument(1))].filter(Boolean).join(" ") || undefined;
}

export const casl: Library = {
  name: "CASL",
  family: "Servers",
  packages: ["@casl/ability", "@casl/prisma"],
  rows: [
    // A builder's `can` grants a permission, whereas an ability's `can` tests one.
    { methods: "can cannot build", on: /AbilityBuilder\(\)$/, noise: true },
    { methods: "can cannot", subject: permission },
    { methods: "throwUnlessCan", guard: true, subject: permission },
    { methods: "AbilityBuilder createMongoAbility createPrismaAbility subject from setMessage", noise: true },
  ],
};
