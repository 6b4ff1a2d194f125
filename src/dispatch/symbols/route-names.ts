// Names a call that registers a function, by syntax alone.
import { shownText } from "../../base/secrets.js";
import { LIBRARIES } from "../../libraries/index.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { argumentsOf, calleeOf, isInvocation, methodCall, nameText, unwrap } from "../../syntax/nodes.js";

const NAMING_METHODS = new Set(LIBRARIES.flatMap(({ namesChain }) => namesChain ?? []));

/** `post(/orders)` for `app.post("/orders", …)` and for `app.route("/orders").post(…)`. */
export function routeName(call: ts.CallExpression, show: (text: string) => string = shownText): string | undefined {
  const firstText = (each: ts.Node): string | undefined => {
    const first = isInvocation(each) ? argumentsOf(each)[0] : undefined;
    return first && ts.isStringLiteralLike(unwrap(first)) ? nameText(unwrap(first)) : undefined;
  };
  let text = call.arguments.length > 1 ? firstText(call) : undefined;
  for (let link = methodCall(call); text === undefined && link; link = methodCall(unwrap(link.receiver))) {
    if (NAMING_METHODS.has(methodCall(unwrap(link.receiver))?.name ?? "")) text = firstText(unwrap(link.receiver));
  }
  return text === undefined ? undefined : `${writtenName(calleeOf(call))}(${show(text)})`;
}
