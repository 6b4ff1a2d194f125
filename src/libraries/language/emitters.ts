// Event emitters, which run the listeners that were added for an event.
import { firstConstant, type Library } from "../model.js";
import type { Builtin } from "./builtin.js";

export const EVENTS = "events";

/** The methods that add a listener. Each takes the event and the listener. */
export const SUBSCRIBES: Record<string, { isOnce?: true; isFirst?: true }> = {
  on: {},
  addListener: {},
  addEventListener: {},
  once: { isOnce: true },
  prependListener: { isFirst: true },
  prependOnceListener: { isOnce: true, isFirst: true },
};

/** The option of `addEventListener` that makes a listener run only once. */
export const ONCE_OPTION = "once";

/**
 * The methods that remove a listener. With no listener they remove all of an event's, and with no event all of them.
 */
export const UNSUBSCRIBES = ["off", "removeListener", "removeEventListener", "removeAllListeners", "clearListeners"];

/** The properties of an `Event`. */
export const EVENT = { name: "type", data: "detail" };

/** The methods that send an event. They are given its name and its data, or an object that has its name. */
export const EMITS: Record<string, { nameIn?: string }> = {
  emit: {},
  emitAsync: {},
  emitSerial: {},
  dispatchEvent: { nameIn: EVENT.name },
};

/** The method that runs where a listener is an object. */
export const HANDLER = "handleEvent";

/**
 * The packages that run the listeners for `*` after those of each event, with the event's name as the first argument.
 */
export const WILDCARDS: Record<string, string> = { mitt: "*" };

export const EVENT_TARGETS: Builtin[] = [
  { names: "EventTarget", result: "identity" },
  { names: "Event CustomEvent", callback: "never", result: "event" },
  { names: ".addEventListener", callback: "stored" },
  { names: ".removeEventListener .removeListener .off .unsubscribe", callback: "never" },
];

export const emitters: Library = {
  name: "EventEmitter and its kin",
  family: "Queues and events",
  packages: ["node:events", "eventemitter2", "eventemitter3", "mitt", "emittery", "tiny-emitter", "tiny-typed-emitter"],
  system: EVENTS,
  rows: [
    {
      methods: "emit",
      when: (call) => call.receiver.package !== "emittery",
      effect: "send",
      isSync: true,
      subject: firstConstant,
      callback: "never",
    },
    { methods: "emit emitAsync emitSerial", effect: "send", subject: firstConstant, callback: "never" },
    {
      methods: "on addListener prependListener",
      on: /\(\)/,
      when: (call) => firstConstant(call) !== undefined,
      noise: true,
      callback: "stored",
      entry: { kind: "listener", actor: EVENTS, label: firstConstant },
    },
    // The module's own `on` and `once` wait for an event.
    { methods: Object.keys(SUBSCRIBES).join(" "), on: /\(\)/, noise: true, callback: "stored" },
    {
      methods: `${UNSUBSCRIBES.join(" ")} setMaxListeners listenerCount listeners eventNames`,
      noise: true,
      callback: "never",
    },
    { methods: "() EventEmitter EventEmitter2 Emittery TypedEmitter", noise: true, callback: "never" },
  ],
};
