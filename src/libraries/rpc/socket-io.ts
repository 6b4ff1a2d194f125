// An event arrives only on a connection that has passed its namespace's middleware, so that is drawn before each
// listener.
import { words } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { LibraryCall, PackageValue, Search } from "../code.js";
import type { Layer, Signature, Start } from "../entries.js";
import { firstConstant, type Library, type Row } from "../model.js";
import { parseUrl } from "../outgoing/urls.js";
import { ask, deliver, sendRow, type Message } from "../queues/messages.js";
import type { Run } from "../runs.js";
import { responseRow } from "../servers/responses.js";
import { noteOf } from "./carriers.js";

const PACKAGES = ["socket.io"];
const SOCKET = /(^|\.)Socket\(\)$|\.(on|once|use)\(\)\.#0$/;
/** The events that are not packets from the client. */
const LIFECYCLE = /^(connect|connection|disconnect|disconnecting|error)$/;

function signature(...before: (string | undefined)[]): Signature {
  return { package: "socket.io", parameters: [...before, "Next"], next: before.length, nextTakesError: true };
}

/** The name of the namespace, or `undefined` if the value is known only by its type. */
function namespaceOf({ calls, path }: PackageValue): string | undefined {
  const given = calls.findLast(({ name }) => name === "of")?.argument(0);
  if (!given) return /^(Socket|Namespace)\(\)/.test(path) ? undefined : "/";
  return given.pattern()?.toString() ?? given.constant()?.replace(/^\/?/, "/");
}

/** Whether both come from calls of `of` in one file with the same variable, and so are one namespace. */
function isOfSameVariable(one: PackageValue, other: PackageValue): boolean {
  const [a, b] = [one, other].map(({ calls }) => calls.findLast(({ name }) => name === "of"));
  const name = a?.argument(0).factoryName() ? undefined : a?.argument(0).name();
  return name !== undefined && name === b?.argument(0).name() && a!.file() === b.file();
}

function isListener({ receiver, arguments: [event] }: LibraryCall): boolean {
  return SOCKET.test(receiver.path) || /^connect(ion)?$/.test(event?.constant() ?? "");
}

function isOnSameServer({ calls: [one] }: PackageValue, { calls: [other] }: PackageValue): boolean {
  const makes = (call: LibraryCall | undefined): call is LibraryCall => call?.receiver.path === "";
  return !makes(one) || !makes(other) || one.isWrittenAs(other);
}

function isRepeatOf(use: LibraryCall, earlier: LibraryCall): boolean {
  return (
    use.isWrittenAs(earlier) &&
    namespaceOf(use.receiver) === namespaceOf(earlier.receiver) &&
    use.argument(0).name() === undefined
  );
}

/** The engine's middleware sees the handshake, a namespace's the new socket, and a socket's each packet. */
function layersOf(listener: LibraryCall, search: Search): Layer[] {
  const own = namespaceOf(listener.receiver);
  const hasNamespaces = search.calls(PACKAGES, "of").some((call) => firstConstant(call) !== "/");
  const all = search.calls(PACKAGES, "use").filter(({ receiver }) => isOnSameServer(receiver, listener.receiver));
  // Middleware that is written in place counts once, however many callers its function has.
  const uses = all
    .filter((use, index) => !all.slice(0, index).some((other) => isRepeatOf(use, other)))
    .toSorted((a, b) => a.order(b) ?? 0);
  const stage = (fits: (path: string) => boolean, given: Signature, isForAll = false): Layer[] =>
    uses.flatMap((use): Layer[] => {
      const namespace = namespaceOf(use.receiver);
      const isSure =
        isForAll ||
        !hasNamespaces ||
        (namespace === undefined ? isOfSameVariable(use.receiver, listener.receiver) : namespace === own);
      if (!fits(use.receiver.path) || (!isSure && namespace !== undefined && own !== undefined)) return [];
      const when = isSure ? use.conditionBeside(listener) : words("the socket is in its namespace");
      return [{ kind: "middleware", handler: use.argument(0), signature: given, when }];
    });
  const isEngine = (path: string): boolean => path.endsWith(".engine");
  const isPacket = !LIFECYCLE.test(firstConstant(listener) ?? "");
  return [
    ...stage(isEngine, signature(undefined, undefined), true),
    ...stage((path) => !isEngine(path) && !SOCKET.test(path), signature("Socket")),
    ...(isPacket ? stage((path) => SOCKET.test(path), signature(undefined)) : []),
  ];
}

function startsOf(call: LibraryCall, search: Search): Start[] {
  const namespace = namespaceOf(call.receiver) ?? "/";
  const event = firstConstant(call);
  const mayBeStopped = SOCKET.test(call.receiver.path) && call.mayBeStopped();
  return [
    {
      label: event && (namespace === "/" ? event : `${namespace} ${event}`),
      layers: () => layersOf(call, search),
      note: noteOf(mayBeStopped ? ["the connection's handler"] : []),
    },
  ];
}

/**
 * Whether an emit goes to the project's own server. As for a request, an address that is not constant counts only in a
 * front end.
 */
function reachesOwnServer(emit: LibraryCall): boolean {
  const [made] = emit.receiver.calls;
  const address = made?.arguments.find((each) => !each.isObject());
  if (made && !address) return true;
  const { server } = parseUrl(address?.template() ?? ":unknown");
  if (server !== "unknown") return server !== "other";
  return [emit, made].some((call) => /\.[jt]sx$/.test(call?.file() ?? ""));
}

function receive({ name }: Message, search: Search, emit: LibraryCall): Run {
  const listeners = (name !== undefined && reachesOwnServer(emit) ? search.calls(PACKAGES, "on once") : [])
    .filter((call) => SOCKET.test(call.receiver.path) && firstConstant(call) === name)
    .map((call) => call.argument(1));
  return emit.name === "emit" ? deliver(listeners, "listener") : { ...ask(listeners, "listener"), isCaught: true };
}

const emitting: Row = { ...sendRow("", (call) => [{ name: firstConstant(call) }], receive), callback: "later" };

const isServer = ({ receiver }: LibraryCall): boolean => receiver.package === "socket.io";

export const socketIo: Library = {
  name: "Socket.IO",
  family: "RPC and GraphQL",
  packages: [...PACKAGES, "socket.io-client"],
  system: "sockets",
  ownerOf: () => "sockets",
  // What a socket's listener is given, and what the client sent to connect.
  data: /(#0|Socket\(\))\.((on|once)\(\)\.#|handshake\b)/,
  members: (owner, name, search) => (SOCKET.test(owner.path) && name === "data" ? [search.unknown] : []),
  rows: [
    {
      methods: "on once",
      when: (call) => isServer(call) && isListener(call),
      entry: { kind: "listener", actor: CLIENT, starts: startsOf },
    },
    { methods: "()", on: /^Next\(\)$|\.use\(\)\.#[12]$/, isNext: true, noise: true },
    { ...responseRow("emit send", SOCKET), when: isServer, subject: firstConstant },
    { methods: "emit send serverSideEmit", when: isServer, effect: "send", isSync: true, subject: firstConstant },
    { methods: "emitWithAck serverSideEmitWithAck", when: isServer, effect: "send", subject: firstConstant },
    { ...emitting, methods: "emit", isSync: true },
    { ...emitting, methods: "emitWithAck" },
    { methods: "join leave socketsJoin socketsLeave disconnect disconnectSockets", when: isServer },
    { methods: "fetchSockets allSockets", effect: "read" },
    { methods: "() io Server of to in except timeout compress", noise: true },
  ],
};
