import { groupBy } from "../../base/collections.js";
import type { Decorated, Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row } from "../model.js";
import type { Run, Script } from "../runs.js";
import { fitsTopic } from "./messages.js";

const NEST_EVENTS = ["@nestjs/event-emitter"];

function isOn(option: Expression): boolean {
  return option.isGiven() && !option.isFalse();
}

/** A name may be given as a list of its parts. */
function eventName(given: Expression, delimiter = "."): string | undefined {
  const parts = given.elements().map((part) => part.constant());
  return parts.includes(undefined) ? undefined : parts.join(delimiter);
}

/** `*` stands for one part, in the event as in the pattern, and `**` for any number. */
function matches(pattern: string[], event: string[]): boolean {
  return fitsTopic(pattern, event, "**", (part) => part === "*");
}

function listenersFor(emit: LibraryCall, search: Search): Decorated[] {
  const options = search.calls(NEST_EVENTS, "forRoot")[0]?.argument(0);
  const delimiter = options?.property("delimiter").constant() ?? ".";
  const hasWildcards = options !== undefined && isOn(options.property("wildcard"));
  const event = eventName(emit.argument(0), delimiter);
  if (event === undefined) return [];
  return search.decorated(NEST_EVENTS, "OnEvent").filter(({ decorator }) => {
    const wanted = eventName(decorator.argument(0), delimiter);
    return hasWildcards ? wanted && matches(wanted.split(delimiter), event.split(delimiter)) : wanted === event;
  });
}

function runListeners(emit: LibraryCall, search: Search): Script {
  const listeners = listenersFor(emit, search);
  const option = ({ decorator }: Decorated, name: string): Expression => decorator.argument(1).property(name);
  const run = (listener: Decorated): Run => ({
    kind: "run",
    functions: [listener.declaration],
    name: "listener",
    arguments: emit.arguments.slice(1),
    how: emit.name === "emitAsync" ? "awaited" : isOn(option(listener, "async")) ? "later" : "started",
    isHop: true,
    isCaught: !option(listener, "suppressErrors").isFalse(),
  });
  // Each class subscribes its methods from the top, but the order of the classes is that of NestJS's modules.
  const isPrepended = (listener: Decorated): boolean => isOn(option(listener, "prependListener"));
  const others = groupBy(
    listeners.filter((each) => !isPrepended(each)),
    ({ owner, decorator }) => `${owner.name()} ${decorator.file()}`,
  );
  const branches = [...others.keys()].toSorted().map((key) => ({ label: "", steps: others.get(key)!.map(run) }));
  return [...listeners.filter(isPrepended).toReversed().map(run), { kind: "parallel", branches }];
}

const emitting: Omit<Row, "methods"> = {
  // An emitter that the project made itself is not the one that NestJS injects and subscribes to.
  when: ({ receiver }) => receiver.annotated !== undefined,
  effect: "send",
  subject: (call) => eventName(call.argument(0)),
  runs: runListeners,
};

export const nestEvents: Library = {
  name: "NestJS's events",
  family: "Queues and events",
  packages: [...NEST_EVENTS, "eventemitter2"],
  system: "events",
  rows: [
    { ...emitting, methods: "emit", isSync: true },
    { ...emitting, methods: "emitAsync" },
    { methods: "OnEvent", entry: { kind: "listener", actor: "events", label: (call) => eventName(call.argument(0)) } },
  ],
};
