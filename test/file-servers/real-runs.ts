// Builds each application of `test/libraries/file-servers` with its real framework, and holds its runs against the table there.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { APPLICATIONS } from "../libraries/file-servers/applications.js";
import { stepsIn } from "../libraries/file-servers/steps.js";
import { projectAt } from "../support/project.js";

const BIN = path.join(import.meta.dirname, "node_modules/.bin");
const QUIET = { ASTRO_TELEMETRY_DISABLED: "1", WRANGLER_SEND_METRICS: "false", WRANGLER_HIDE_BANNER: "true", CI: "1" };

/** Serves a module whose default export has `fetch`. */
const SERVE = `import { serve } from "srvx"; const { default: app } = await import(process.argv[2]);
  serve({ fetch: ({ url, method, headers }) => app.fetch(new Request(url, { method, headers }), {}, { waitUntil() {} }) });`;

/** The command that builds each, and the arguments of Node.js that serve it. */
const COMMANDS = {
  svelteKit: ["vite build", "build/index.js"],
  nitro: ["nitro build", ".output/server/index.mjs"],
  astro: ["astro build", "dist/server/entry.mjs"],
  reactRouter: ["react-router build", `${BIN}/react-router-serve build/server/index.js`],
  tanStackStart: ["vite build", "serve.mjs ./dist/server/server.js"],
  pages: ["wrangler pages functions build --outdir dist", "serve.mjs ./dist/index.js"],
};

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

it.each(Object.entries(APPLICATIONS))("%s runs the steps that its table has", async (name, { files, entries }) => {
  // The frameworks must find their packages above the application.
  const cwd = fs.mkdtempSync(path.join(import.meta.dirname, "work-"));
  onTestFinished(() => fs.rmSync(cwd, { recursive: true, force: true }));
  projectAt(cwd, { ...files, "serve.mjs": SERVE });
  const [[builder, ...options], serving] = COMMANDS[name].map((command) => command.split(" "));
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const env = { PATH: process.env.PATH, HOME: cwd, ...QUIET, HOST: "127.0.0.1", PORT: String(port), ORIGIN: origin };
  execFileSync(path.join(BIN, builder), options, { cwd, env });

  const server = spawn(process.execPath, serving, { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void server.kill());
  let output = "";
  server.stdout.on("data", (text) => (output += text));
  await vi.waitFor(() => fetch(`${origin}/ready`, { redirect: "manual" }), { timeout: 60_000, interval: 200 });

  for (const [symbol, { request = symbol, runs = {} }] of Object.entries(entries)) {
    const [method, address] = request.split(" ");
    for (const [role, steps] of Object.entries(runs)) {
      await pause(100);
      output = "";
      const type = address.includes("_actions") ? "application/json" : "application/x-www-form-urlencoded";
      const headers = { origin, "content-type": type, ...(role && { "x-role": role }) };
      const body = method === "GET" ? undefined : "{}";
      await (await fetch(origin + address, { method, headers, body, redirect: "manual" })).text();
      await pause(100);
      expect.soft(stepsIn(output), `${request} as "${role}"`).toBe(steps);
    }
  }
});
