// Guesses from names what a package with no model does with the functions that it is given.
import { wordsOf } from "../base/secret-names.js";
import type { LibraryCall } from "./code.js";

const LISTENER = "(listener|handler|hook|command|route|job|task|tool|method|service|function|worker|consumer|server)s?";
/** The names of calls that keep a function for later, in lower-case words. */
const REGISTERS = [
  /^(on|once|register|subscribe|consume|listen (to|for)|hook|schedule)\b/,
  /^(handler?|command|action|event|message|hears|shortcut|work|process|cron|route|serve|task|tool|define)$/,
  new RegExp(`^(add|set|create|define)\\b.* ${LISTENER}$|\\b(worker|consumer)$`),
];
/** Files that configure build tools, and are not part of the application. */
export const CONFIGURES_TOOL = /(^|\/)(\.[^/.][^/]*\/|[^/]+\.config\.[cm]?[jt]s$)/;
/** Test runners. A function that is passed to one is a test or a mock. */
export const TEST_RUNNERS = /^(vitest|@jest\/globals|(node|bun):test)$/;
/** These run their function at once, though they may be given a name for it. */
const RUNS_AT_ONCE = /^(runIn|with)[A-Z]/;
/** Events that report the progress of existing work, as a stream's do, and start no new work. */
const TELLS_PROGRESS = /^(error|end|finish|data|drain|progress|start)$/;
/** These register only with a path. */
const ROUTES = /^(get|post|put|patch|delete|del|all|head|options|ws|use)$/i;
/** These register only with a key. */
const WITH_KEY = /^(watch|listen|every|receive|respond|expose|attach)$/;
/** The options that hold a function to be called for each message or event. */
const HANDLER_OPTION = /^(each[A-Z]|handle|on[A-Z]|(run|execute|process|perform|callback)$)/;
/** Events whose handlers are still part of the application's start-up. */
const STARTS_UP = /^(connect(ion|ed)?|ready|start(ed|up)?|listening|load|init|open|activate)$/i;

const SETS_UP =
  /^(on(Module|Application)?)?(init|start|load$|activate|set_?up|register|boot|configure|install|listen|subscribe|connect|main$|run$)/i;

const KEY_PROPERTIES = "id name event topic topics queue channel pattern path url command schedule cron".split(" ");

export function isRegistering(name: string, key?: string): boolean {
  if (WITH_KEY.test(name)) return key !== undefined;
  return (
    REGISTERS.some((pattern) => pattern.test(wordsOf(name))) || (ROUTES.test(name) && key?.startsWith("/") === true)
  );
}

export function runsAtOnce(name: string): boolean {
  return RUNS_AT_ONCE.test(name);
}

export function tellsProgress(key: string | undefined): boolean {
  return TELLS_PROGRESS.test(key ?? "");
}

export function isHandlerOption(name: string): boolean {
  return HANDLER_OPTION.test(name);
}

export function isMessageOption(name: string | undefined): boolean {
  return /^(each|handle)[A-Z]/.test(name ?? "");
}

export function isStartUpEvent(key: string | undefined): boolean {
  return STARTS_UP.test(key ?? "");
}

/**
 * Whether a function that nothing calls may set the application up. A method needs a fitting name, since most belong to
 * views or services, or are callbacks.
 */
export function mayStartUp(name: string, isMethod: boolean): boolean {
  return isMethod ? SETS_UP.test(name) : !/^use[A-Z]/.test(name);
}

/** The constants under which a call registers: its own, or else those of the link before it in its chain. */
export function keysOf(call: LibraryCall): string[] {
  const own = (each: LibraryCall): string[] => {
    const [first] = each.arguments;
    if (!first || first.isFunction()) return [];
    const keys = [first, ...(first.isObject() ? KEY_PROPERTIES.map((name) => first.property(name)) : [])];
    const constants = keys.map((key) => key.elements().flatMap((item) => item.constant() ?? []));
    return constants.find(({ length }) => length > 0)?.filter((key) => !/^\d+$/.test(key)) ?? [];
  };
  const links = call.receiver.calls.filter(
    (link) => !link.isNew && link.file() === call.file() && link.destination().links.includes(call.name),
  );
  const hasOwnKey = call.arguments.length > 1 || call.argument(0).isObject();
  const inherited = hasOwnKey ? [] : links.filter(({ arguments: given }) => !given.some((each) => each.isFunction()));
  // In `command("add").description("…").action(fn)`, the first link names the thing, and the others describe it.
  return [call, ...inherited].map(own).find(({ length }) => length > 0) ?? [];
}
