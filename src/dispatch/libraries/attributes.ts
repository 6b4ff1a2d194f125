// Finds the props that the project's JSX passes to a package's component, such as a context's provider.
import { referencesTo } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue } from "../../syntax/names.js";
import { accessOn } from "../../syntax/nodes.js";
import { frameAt } from "../values/frames.js";
import type { Tracer, Values } from "../values/value.js";

/** The values of the attribute `name`, wherever one of `components`, or a member of it, is an element's tag. */
export function attributeValues(tracer: Tracer, components: Values, name: string): Values {
  const { project } = tracer;
  return components
    .flatMap((value) => (value.kind === "external" && value.madeBy && holderOfValue(value.madeBy.node)) || [])
    .flatMap((holder) => referencesTo(project, holder))
    .map((use) => (accessOn(use) ?? use).parent)
    .flatMap((element) =>
      ts.isJsxOpeningLikeElement(element) && !project.isInTest(element) ? element.attributes.properties : [],
    )
    .flatMap((attribute) => {
      const given =
        ts.isJsxAttribute(attribute) && attribute.name.getText() === name ? attribute.initializer : undefined;
      const node = given && ts.isJsxExpression(given) ? given.expression : undefined;
      return node ? tracer.valuesOf(node, frameAt(tracer, node)) : [];
    });
}
