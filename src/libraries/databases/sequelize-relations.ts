// The tables that Sequelize reads and writes through a model's associations.
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Change } from "../model.js";
import type { FurtherEffect } from "../runs.js";
import { pluralOf } from "./queries.js";

export const PACKAGES = ["sequelize", "sequelize-typescript", "@sequelize/core"];
/** An association's methods are `getPosts()`, or `$get("posts")` with decorators. */
const METHOD = /^(?:\$([a-z]+)$|([a-z]+)([A-Z]\w*))/;
/** These ways start from one model and lead to another: `this.sequelize.models.tag`, `post.author` and `post.$get("author")`. */
const TO_OTHER_MODEL = /\.sequelize\b|\bModel(\(\))?\.\w+(\.|$)|\.(\$get|\$create|(get|create)[A-Z]\w*)\(\)/;
const MOST_NESTING = 5;

interface Association {
  /** Such as `belongsto`. */
  kind: string;
  name?: string;
  other?: string;
  through?: string;
}

/** The class or the instance of the project that a value is. */
export function ownerOf({ heir, path }: PackageValue): Expression | undefined {
  return TO_OTHER_MODEL.test(path) ? undefined : heir;
}

/** A model is a class of the project, or else what `define` gave. */
export function nameOfModel(value: PackageValue): string | undefined {
  const { calls, path } = value;
  const defined = calls.find(({ name }) => /^(define|model)$/.test(name));
  return /\.models\.(\w+)/.exec(path)?.[1] ?? defined?.argument(0).constant() ?? ownerOf(value)?.name();
}

/** A decorator is given a function that gives the model. */
function modelIn(given: Expression): string | undefined {
  if (given.isClass()) return given.name();
  if (given.isFunction()) return modelIn(given.returned());
  const [origin] = given.origins();
  return origin && nameOfModel(origin);
}

function associationsOf(model: string | undefined, search: Search): Association[] {
  const tableIn = (given: Expression): string | undefined =>
    given.constant() ?? modelIn(given) ?? modelIn(given.property("model"));
  const decorated = search
    .decorated(PACKAGES, "BelongsTo BelongsToMany HasOne HasMany")
    .filter(({ owner }) => owner.name() === model)
    .map(({ decorator, declaration }) => ({
      kind: decorator.name.toLowerCase(),
      name: declaration.name(),
      other: modelIn(decorator.argument(0)),
      through: tableIn(decorator.argument(1)) ?? tableIn(decorator.argument(1).property("through")),
    }));
  const called = search
    .calls(PACKAGES, "belongsTo belongsToMany hasOne hasMany")
    .filter(({ receiver }) => nameOfModel(receiver) === model)
    .map((call) => ({
      kind: call.name.toLowerCase(),
      name: call.argument(1).property("as").constant() ?? modelIn(call.argument(0)),
      other: modelIn(call.argument(0)),
      through: tableIn(call.argument(1).property("through")),
    }));
  return [...decorated, ...called];
}

/** A method may name one row of an association of many. */
function associationNamed(
  model: string | undefined,
  name: string | undefined,
  search: Search,
): Association | undefined {
  if (!model || !name) return undefined;
  const all = associationsOf(model, search);
  const isNamed = (one: string | undefined, other: string | undefined): boolean =>
    one?.toLowerCase() === other?.toLowerCase();
  return (
    all.find((each) => isNamed(each.name, name)) ??
    all.find((each) => isNamed(each.name, pluralOf(name)) || isNamed(pluralOf(each.name), name))
  );
}

/** The table that a method of an association reads or writes. To link two rows is to write the one that holds the key. */
export function associatedTable(call: LibraryCall, search: Search): { subject?: string; change?: Change } | undefined {
  const [, general, named, suffix] = METHOD.exec(call.name) ?? [];
  const model = nameOfModel(call.receiver);
  const association = associationNamed(model, general ? call.argument(0).constant() : suffix, search);
  if (!association) return undefined;
  const { kind, other, through } = association;
  const verb = general ?? named;
  if (!/^(set|add|remove)$/.test(verb!)) return { subject: other, change: "create" };
  if (kind !== "belongstomany") return { subject: kind === "belongsto" ? model : other, change: "update" };
  return { subject: through, change: verb === "remove" ? "delete" : undefined };
}

/** The tables that a query's `include` reads. */
export function includedBy(model: string | undefined, options: Expression, search: Search, depth = 0): FurtherEffect[] {
  const include = depth < MOST_NESTING && options.isObject() ? options.property("include") : undefined;
  return (include?.isGiven() ? include.elements() : []).flatMap((given): FurtherEffect[] => {
    const isOptions = given.isObject() && !given.isClass();
    const name = (isOptions ? given.property("association") : given).constant();
    const subject = name
      ? associationNamed(model, name, search)?.other
      : modelIn(isOptions ? given.property("model") : given);
    if (!subject) return [];
    return [
      { kind: "effect", action: "read", label: "include", subject, given },
      ...includedBy(subject, given, search, depth + 1),
    ];
  });
}
