// Values that the project stores on the global object, such as a client that must survive a hot reload.
import { GLOBAL_OBJECTS, HOST_GLOBALS } from "../../libraries/language/globals.js";
import { framesAt } from "./frames.js";
import { NOTHING, UNKNOWN, type Tracer, type Value, type Values } from "./value.js";
import { assignedValues, globalValue } from "./variables.js";

export function isGlobalObject(value: Value): boolean {
  return value.kind === "builtin" && GLOBAL_OBJECTS.has(value.name);
}

export function globalMember(tracer: Tracer, name: string): Values {
  const { project } = tracer;
  const host = globalValue(name);
  // If the host provides the global, writes to it are polyfills and are ignored.
  if (host.kind === "external") return [host];
  const written = (project.index().writes.get(name) ?? [])
    .filter((write) => !project.isInTest(write))
    .flatMap((write) =>
      framesAt(tracer, write).flatMap((run) =>
        tracer.valuesOf(write.expression, run).some(isGlobalObject) ? [assignedValues(tracer, write, run)] : [],
      ),
    );
  return written.length > 0 ? [NOTHING, ...written.flat()] : [HOST_GLOBALS.has(name) ? host : UNKNOWN];
}
