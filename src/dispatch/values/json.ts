// The texts in a JSON file that the project imports, such as the name under which a plugin adds its routes.
import { isAccessKeyName, isSecretName } from "../../base/secret-names.js";
import type { Project } from "../../project/project.js";
import { builtin, constant, NOTHING, UNKNOWN, type External, type Value } from "./value.js";

/**
 * The value at an access path into an imported JSON file. Nested objects, and values that are not from JSON, are
 * returned unchanged.
 */
export function orJson(project: Project, value: Value): Value {
  if (value.kind !== "external" || !value.origin.isJson) return value;
  const names = value.path.flatMap((link) => (link.kind === "member" ? link.name : []));
  let data = dataOf(project, value);
  if (data === undefined || names.length < value.path.length) return value;
  for (const name of names) {
    if (!isObject(data) || isSecretName(name) || isAccessKeyName(name)) return UNKNOWN;
    if (!Object.hasOwn(data, name)) return name in data ? builtin() : NOTHING;
    data = data[name];
  }
  return typeof data === "string" ? constant(data) : isObject(data) ? value : UNKNOWN;
}

function isObject(data: unknown): data is Record<string, unknown> {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}

/** Undefined where the file is missing, broken or ignored by git. */
function dataOf(project: Project, { origin }: External): unknown {
  return project.memo("json", origin.package, () => {
    try {
      return JSON.parse(project.settingsAt(origin.package) ?? "") as unknown;
    } catch {
      return undefined;
    }
  });
}
