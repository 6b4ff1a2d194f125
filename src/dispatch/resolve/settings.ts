// Calls that look up a setting. They throw only if the server is set up wrongly, whatever the request is.
import type { CallOp, Target } from "../../flow/code.js";
import { isLookUpName, isNamedAsSetting } from "../../libraries/verbs.js";

/** As `config.get("limit")` does. */
export function readsSetting(call: CallOp, target: Target): boolean {
  const usage = call.usesResult && isLookUpName(target.name) ? call.usage?.() : undefined;
  return (
    usage?.hasOnlyLiterals === true &&
    isNamedAsSetting(target.name, [...target.owners, usage.receiver ?? ""]) &&
    !target.routine?.conduct().mayDeny
  );
}

/** The project's own reader of settings is noise, as a package's is, unless it has to wait for them. */
export function withSettingsAsNoise(call: CallOp): CallOp {
  const isPlain = (target: Target): boolean =>
    !!target.routine && readsSetting(call, target) && !target.returnsPromise();
  return call.targets.every(isPlain)
    ? { ...call, targets: call.targets.map((each) => ({ ...each, isNoise: true })) }
    : call;
}
