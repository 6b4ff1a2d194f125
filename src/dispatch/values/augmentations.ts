// Members that the project adds to a package's types, as in `declare module "fastify" { interface … }`.
import { librariesOf } from "../../libraries/rows.js";
import { declaredHeirs, isConcrete } from "../../project/heritage.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { nameText } from "../../syntax/nodes.js";
import { addedBeside, orAnnotated } from "./annotated.js";
import { frameAt } from "./frames.js";
import { anyInstance, classValue, UNKNOWN, type External, type Tracer, type Values } from "./value.js";

/** The values that an added member's declared type allows, whether or not the package is installed. */
export function augmentedMember(tracer: Tracer, owner: External, name: string): Values | undefined {
  const { project } = tracer;
  const last = owner.path.at(-1)?.kind;
  // Only a server's request objects are looked up, since they are what projects augment in this way.
  const isRequest =
    (last === "parameter" || last === "type") &&
    librariesOf(owner.origin.package).some(({ family }) => family === "Servers");
  const members = isRequest ? project.findInGlobals("declarations", name).filter(ts.isPropertySignature) : [];
  const beside = addedBeside(project, owner, name);
  const values = (beside ? [beside] : members.filter((member) => augments(member, owner.origin.package))).flatMap(
    (member): Values => {
      const types = member.type && ts.isUnionTypeNode(member.type) ? member.type.types : [member.type];
      const classes = types
        .flatMap((type) => (type && ts.isTypeReferenceNode(type) && declarationOf(project, type.typeName)) || [])
        .flatMap((declaration) => (project.isOwnTypes(declaration) ? declaredHeirs(project, declaration) : []))
        .filter((heir) => isConcrete(project, heir));
      const own = classes.map((heir) => ({
        ...anyInstance(classValue(heir, frameAt(tracer, heir))),
        byType: true as const,
      }));
      return own.length > 0 ? own : orAnnotated(tracer, member, [UNKNOWN]).filter((value) => value !== UNKNOWN);
    },
  );
  return values.length > 0 ? values : beside && [UNKNOWN];
}

/** Whether the member's interface is in a module or a global namespace that is named after the package. */
function augments(member: ts.Node, name: string): boolean {
  const holder = ts.findAncestor(member, ts.isModuleDeclaration);
  const isInInterface = ts.isInterfaceDeclaration(member.parent);
  return (
    isInInterface && (nameText(holder?.name)?.toLowerCase().split(/[-/]/)[0] ?? "") === name.replace(/^@|[-/].*/g, "")
  );
}
