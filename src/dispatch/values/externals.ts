// A value of a package is known by the way to it from an import, so that it needs no types.
import { idOf, type ts } from "../../syntax/compiler.js";
import type { Origin } from "./origins.js";
import { builtin, placeKey, type Builtin, type External, type Link } from "./value.js";

/** A longer way keeps its start and its end. */
const MOST_LINKS = 40;

export function foreign(origin: Origin, untyped = false): External | Builtin {
  if (origin.package === undefined) return builtin();
  const root: External = {
    kind: "external",
    key: `package ${origin.package}`,
    origin: { ...origin, package: origin.package },
    untyped,
    path: [],
  };
  return (origin.names ?? []).reduce((value, name) => extend(value, { kind: "member", name }), root);
}

export function extend(value: External, link: Link): External {
  // `pkg.default.x` and `pkg.x` are one thing to a model.
  if (link.kind === "member" && link.name === "default" && value.path.length === 0) return value;
  const kept = value.path.length < MOST_LINKS ? value.path : value.path.toSpliced(MOST_LINKS / 2, 1);
  const { madeBy: _before, ...rest } = value;
  return {
    ...rest,
    path: [...kept, link],
    ...(link.kind === "call"
      ? { participant: undefined, madeBy: link, key: `made ${placeKey(link.node, link.frame)} ${shapeOf(value)}` }
      : { key: `${value.key}.${keyOfLink(link)}` }),
  };
}

/** What tells two results of one call apart. It leaves the middle out, so that a builder in a loop has few. */
function shapeOf({ origin, path }: External): string {
  return [origin.package, ...path.slice(0, 6).map(keyOfLink)].join(".");
}

function keyOfLink(link: Link): string {
  switch (link.kind) {
    case "member":
      return link.name;
    case "parameter":
      return `#${link.index}`;
    case "heir":
      return link.value.key;
    default: {
      // Two parameters of one type are two objects, also where no annotation names that type.
      const node = link.node ?? (link.kind === "type" ? link.declaration : undefined);
      return node ? String(idOf(node)) : "()";
    }
  }
}

export function pathText(path: readonly Link[]): string {
  const parts = path.map((link) => {
    if (link.kind === "member" || link.kind === "parameter") return `.${keyOfLink(link)}`;
    return link.kind === "heir" && link.value.kind === "class" ? "" : "()";
  });
  return parts.join("").replace(/^\./, "");
}

/** Any value of a package's type. */
export function valueOfType(packageName: string, type: string, declaration?: ts.Node): External {
  return extend(foreign({ package: packageName, names: [type] }) as External, { kind: "type", declaration });
}
