import { CLIENT } from "../../flow/model.js";
import type { Registers } from "../entries.js";
import { firstConstant, type Library } from "../model.js";
import { ANY_METHOD, requestStart } from "./paths.js";
import { responseRow } from "./responses.js";

const SERVER = /^(create(Secure)?)?Server\(\)$/;
const RESPONSE = /(^(Http2)?ServerResponse\(\)|^create(Secure)?Server\(\)\.#1)(\.\w+\(\))*$/;

const everyRequest: Registers = {
  kind: "route",
  actor: CLIENT,
  signature: { package: "node:http", parameters: ["IncomingMessage", "ServerResponse"] },
  starts: () => [requestStart(ANY_METHOD, "/*", () => [])],
};

export const nodeServer: Library = {
  name: "Node.js's HTTP servers",
  family: "Servers",
  packages: ["node:http", "node:https", "node:http2"],
  rows: [
    { methods: "createServer createSecureServer", entry: everyRequest },
    { methods: "on", on: SERVER, when: (call) => firstConstant(call) === "request", entry: everyRequest },
    {
      methods: "on",
      on: SERVER,
      when: (call) => /^(upgrade|connect|stream)$/.test(firstConstant(call) ?? ""),
      entry: { kind: "listener", actor: CLIENT, label: firstConstant },
    },
    responseRow("end write", RESPONSE),
    { methods: "writeHead setHeader getHeader removeHeader appendHeader flushHeaders", on: RESPONSE, noise: true },
  ],
};
