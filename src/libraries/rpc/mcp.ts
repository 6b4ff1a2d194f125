import { remember } from "../../base/collections.js";
import { printCondition } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { LibraryCall, Search } from "../code.js";
import type { Start } from "../entries.js";
import { firstConstant, type Library } from "../model.js";
import { carriedBy, NOTHING_BEFORE, noteOf, type Before } from "./carriers.js";

const PACKAGES = [...["sdk", "server", "node"].map((name) => `@modelcontextprotocol/${name}`), "mcp-handler"];

const befores = new WeakMap<Search, Before>();

/** A server that is also reached through its standard input has no middleware there. */
function beforeEveryCall(search: Search): Before {
  return remember(befores, search, () => {
    const carriers = search.calls(PACKAGES, "handleRequest handlePostMessage createMcpHandler");
    const isLocal = search.calls(PACKAGES, "StdioServerTransport serveStdio").length > 0;
    if (isLocal && carriers.length === 0) return NOTHING_BEFORE;
    return carriedBy(isLocal ? [] : carriers, search);
  });
}

/** `tool search`, or `request CallTool` for the handler of `CallToolRequestSchema`. */
function labelOf(call: LibraryCall): string {
  const kind = call.name === "setRequestHandler" ? "request" : call.name.replace("register", "").toLowerCase();
  const schema =
    kind === "request"
      ? call
          .argument(0)
          .name()
          ?.replace(/(Request)?Schema$/, "")
      : undefined;
  return `${kind} ${firstConstant(call) ?? schema ?? "…"}`;
}

function startsOf(call: LibraryCall, search: Search): Start[] {
  const { layers, unseen } = beforeEveryCall(search);
  // A server that is made for each request may offer a tool only to some callers.
  const condition = call.conditionBeside();
  const notes = [condition && `it is offered only if ${printCondition(condition)}`, noteOf(unseen)];
  return [{ label: labelOf(call), layers, note: notes.filter(Boolean).join("; ") || undefined }];
}

export const mcp: Library = {
  name: "The Model Context Protocol's SDK",
  family: "RPC and GraphQL",
  packages: PACKAGES,
  system: "MCP",
  rows: [
    {
      methods: "registerTool registerResource registerPrompt tool resource prompt setRequestHandler",
      on: /^(?!Client\b)/,
      entry: { kind: "route", actor: CLIENT, isProcedure: true, isNamedByLabel: true, starts: startsOf },
    },
    { methods: "callTool", effect: "unknown", subject: (call) => call.argument(0).property("name").constant() },
    { methods: "createMessage elicitInput sendNotification sendRequest", effect: "send", system: () => CLIENT },
    { methods: "handleRequest handlePostMessage" },
    { methods: "McpServer Server McpError ResourceTemplate connect close sendLoggingMessage", noise: true },
  ],
};
