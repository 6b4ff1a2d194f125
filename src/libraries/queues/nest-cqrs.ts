// NestJS's buses find their handlers by the class of the message. Only an event is handled asynchronously.
import type { Expression, LibraryCall, Search } from "../code.js";
import { declaredAs } from "../databases/queries.js";
import type { Library } from "../model.js";
import type { Script } from "../runs.js";
import { deliver, fanOut, labelFor } from "./messages.js";

const PACKAGES = ["@nestjs/cqrs"];
const BUS = /^(Command|Query|Event)Bus(?=\(\)$)/;

function nameOf(message: Expression): string | undefined {
  return declaredAs(message.class());
}

/** The classes with one of these decorators that names the message's class. */
function handlersOf(message: Expression, decorators: string, search: Search): Expression[] {
  return search
    .decorated(PACKAGES, decorators)
    .filter(({ decorator }) => decorator.arguments.some((type) => type.isClass() && type.mayBe(message.class())))
    .map(({ owner }) => owner.instance());
}

function execute(call: LibraryCall, search: Search): Script {
  const message = call.argument(0);
  const handlers = handlersOf(message, "CommandHandler QueryHandler", search).map((each) => each.property("execute"));
  return [{ kind: "run", functions: handlers, name: "execute", arguments: [message], how: "awaited" }];
}

function publish(call: LibraryCall, search: Search): Script {
  const deliveries = (event: Expression): Script =>
    handlersOf(event, "EventsHandler", search).map((each) => deliver([each.property("handle")], "handle", [event]));
  return fanOut(call.argument(0).elements().flatMap(deliveries));
}

export const nestCqrs: Library = {
  name: "NestJS's CQRS",
  family: "Queues and events",
  packages: PACKAGES,
  system: "events",
  ownerOf: ({ path }) => BUS.exec(path)?.[0],
  rows: [
    {
      methods: "execute",
      on: BUS,
      // If the message's class is not known, this row does not apply, since the call may do anything.
      when: (call) => nameOf(call.argument(0)) !== undefined,
      subject: (call) => nameOf(call.argument(0)),
      runs: execute,
    },
    {
      methods: "publish publishAll",
      on: BUS,
      effect: "send",
      isSync: true,
      subject: (call) => labelFor(call.argument(0).elements().map(nameOf)),
      runs: publish,
    },
    { methods: "commit", on: /AggregateRoot\(\)/, effect: "send", isSync: true },
    { methods: "mergeObjectContext mergeClassContext", noise: true, returns: (call) => call.argument(0) },
    {
      methods: "EventsHandler",
      entry: {
        kind: "listener",
        actor: "events",
        method: "handle",
        label: (call) => labelFor(call.arguments.map(declaredAs)),
      },
    },
  ],
};
