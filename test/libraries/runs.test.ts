// Each program of `fixtures/runs` runs on its real packages, on loopback, and what it enters is held against its flow.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { isPath } from "../support/paths.js";
import { watchProgram } from "../support/record.js";
import { flowOf } from "./examples.js";

const redis = { host: "127.0.0.1", port: 0 };
let server;

beforeAll(async () => {
  const probe = net.createServer().listen(0, redis.host);
  await once(probe, "listening");
  redis.port = probe.address().port;
  await once(probe.close(), "close");
  server = spawn("redis-server", ["--bind", redis.host, "--port", String(redis.port), "--save", ""]);
  await new Promise((resolve, reject) => {
    server.on("error", (cause) => reject(new Error("These tests need `redis-server` on the PATH.", { cause })));
    server.on("exit", (code) => reject(new Error(`redis-server ended with ${code}.`)));
    server.stdout.on("data", (text) => /Ready to accept/.test(text) && resolve());
  });
});

afterAll(() => void server.kill());

it.each([
  { file: "bullmq.ts", entry: "main", run: "price print typeset print bind deliver thank" },
  { file: "bull.ts", entry: "main", run: "transcode unnamed anyOther" },
  { file: "nest.ts", entry: "Orders.main", run: "Stock.check Stock.reserve Stock.count Invoices.process Labels.stick" },
  {
    file: "react.tsx",
    entry: "Main",
    run: "guess save renew refresh notify settle cheer finish",
    rendering: ["useRenewal"],
  },
])("$file runs as its flow says", async ({ file, entry, run, rendering = [] }) => {
  const source = path.join(import.meta.dirname, "fixtures/runs", file);
  const options = {
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    esModuleInterop: true,
    jsx: "react-jsx",
  };
  const program = watchProgram(source, options);
  const { act, isDone, stop } = await program.load().start(redis);
  onTestFinished(stop);
  const { calls, error } = await program.during(async () => {
    await act();
    await vi.waitUntil(isDone, { timeout: 30_000, interval: 20 });
  });
  expect(error).toBeUndefined();
  const watched = new Set([...program.watched].filter((name) => ![entry, ...rendering].includes(name)));
  const entered = calls.filter((name) => watched.has(name));
  expect(entered.join(" ")).toBe(run);

  const { steps } = await flowOf({ [file]: fs.readFileSync(source, "utf8") }, entry);
  expect(allCalls(steps).filter(({ callee }) => watched.has(callee) && !entered.includes(callee))).toEqual([]);
  expect(isPath(steps, entered, watched)).toBe(true);
});
