// Resolves the bindings that a platform provides by name with no import, such as a Worker's `env.DB`.
import { LIBRARIES } from "../../libraries/index.js";
import type { Library } from "../../libraries/model.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { declaredName, nameText, walk } from "../../syntax/nodes.js";
import { extend, foreign } from "../values/externals.js";
import type { External } from "../values/value.js";
import { textsNamed } from "./texts.js";

const PLATFORMS = LIBRARIES.filter(({ bindings }) => bindings);

function valueOf({ packages }: Library, type: string, node?: ts.TypeReferenceNode): External {
  return extend(foreign({ package: packages[0], names: [type] }, true) as External, { kind: "type", node });
}

/** A value of a platform's global type, unless the project has code of that name. */
export function valueOfGlobalType(project: Project, type: ts.TypeReferenceNode): External | undefined {
  const name = ts.isIdentifier(type.typeName) ? type.typeName.text : "";
  const platform = PLATFORMS.find(({ bindings }) => bindings!.types.includes(name));
  if (!platform) return undefined;
  const declarations = project.checker.resolveName(name, type, ts.SymbolFlags.All, false)?.declarations ?? [];
  const isOwn = (each: ts.Node): boolean => project.isOwn(each) || ts.isExternalModule(each.getSourceFile());
  // An undeclared common name such as `Queue` may belong to something else, so the platform must be in use.
  const isItsType =
    !declarations.some(isOwn) &&
    (declarations.length > 0 || platform.bindings!.signs.includes(name) || isInUse(project, platform));
  return isItsType ? valueOf(platform, name, type) : undefined;
}

function isInUse(project: Project, platform: Library): boolean {
  return declaredBindings(project, platform).size > 0 || membersBesideSigns(project, platform).length > 0;
}

/**
 * All the members of types in the files that use one of the platform's distinctive types. The files are walked because
 * the index has only the members of interfaces.
 */
function membersBesideSigns(project: Project, { name, bindings }: Library): ts.PropertySignature[] {
  const { signs } = bindings!;
  const isSign = ({ type }: ts.PropertySignature): boolean =>
    type !== undefined && ts.isTypeReferenceNode(type) && signs.includes(nameText(type.typeName) ?? "");
  return project.memo("membersBesideSigns", name, () =>
    project.filesHolding(signs).flatMap((file) => {
      const members: ts.PropertySignature[] = [];
      walk(file, (node) => {
        if (ts.isPropertySignature(node)) members.push(node);
        return true;
      });
      return members.some(isSign) ? members : [];
    }),
  );
}

function declaredBindings(project: Project, { name, bindings }: Library): Map<string, string> {
  const { files, declaredIn } = bindings!;
  return project.memo("bindings", name, () => new Map(textsNamed(project, files).flatMap(declaredIn)));
}

/**
 * The binding that `holder.name` refers to, according to the platform's config file or else a type that declares it.
 */
export function bindingAt(project: Project, holder: string, name: string): External | undefined {
  const platform = PLATFORMS.find(({ bindings }) => bindings!.holder.test(holder));
  if (!platform) return undefined;
  return project.memo("binding", name, () => {
    const declared = declaredBindings(project, platform).get(name);
    const typed = (): External | undefined =>
      [
        ...project.findInGlobals("declarations", name),
        ...membersBesideSigns(project, platform).filter((member) => declaredName(member) === name),
        ...((isInUse(project, platform) && project.index().declarations.get(name)) || []),
      ]
        .filter(ts.isPropertySignature)
        .map(({ type }) => (type && ts.isTypeReferenceNode(type) ? valueOfGlobalType(project, type) : undefined))
        .find(Boolean);
    const value = declared ? valueOf(platform, declared) : typed();
    return value && extend(value, { kind: "member", name });
  });
}
