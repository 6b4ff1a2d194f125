// Each command on the kubelet port with eight diagrams, beside what users would run instead.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { findBrowser } from "../dist/formats/browser.js";
import { CLI, median, report, REPOSITORY, runOnce, scratchFolder, sideBySide } from "./measure.mjs";

const KUBELET = "src/cluster/kubelet/kubelet.ts";
const ENTRIES = [
  "Kubelet.run",
  "Kubelet.syncLoopIteration",
  "Kubelet.syncPod",
  "Kubelet.syncTerminatingPod",
  "PodWorkersImpl.podWorkerLoop",
  "KubeGenericRuntimeManager.syncPod",
  "KubeGenericRuntimeManager.startContainer",
  "GenericPLEG.relist",
];

export function kubeletProject() {
  const cwd = scratchFolder({
    "tsconfig.json": JSON.stringify({
      compilerOptions: { target: "esnext", module: "preserve", strict: true, skipLibCheck: true },
      include: ["src"],
    }),
    "package.json": '{ "name": "port", "version": "1.0.0" }',
    "seqdoc.yaml": "view: { choice: [SelectBuilder.case] }",
    "content/guide.md": ENTRIES.map(
      (entry) => `## ${entry}\n\nSee [the code](# "code:${entry}").\n\n<!-- seqdoc ${entry} -->\n`,
    ).join("\n"),
  });
  fs.cpSync(path.join(REPOSITORY, "node_modules/@ngrok/webernetes/src"), path.join(cwd, "src"), { recursive: true });
  for (const name of ["buffer", "events"])
    fs.cpSync(path.join(REPOSITORY, "node_modules", name), path.join(cwd, "node_modules", name), { recursive: true });
  runOnce({ cwd, args: [CLI, "build"] });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd });
  git("init", "--quiet");
  git("add", "content");
  git("commit", "--quiet", "-m", "pages");
  return cwd;
}

export async function benchKubelet(rounds) {
  const [cwd, other] = [kubeletProject(), kubeletProject()];
  const outside = scratchFolder({
    "browser.json": JSON.stringify({
      executablePath: findBrowser({ root: cwd }),
      args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
    }),
  });
  const seqdoc = (...args) => ({ cwd, args: [CLI, ...args] });
  const mermaidCli = path.join(REPOSITORY, "node_modules/@mermaid-js/mermaid-cli/src/cli.js");
  const mermaid = (...flags) => ({
    cwd: outside,
    args: [mermaidCli, "-i", `${cwd}/content/guide.md`, "-o", "out.md", "-p", "browser.json", ...flags],
  });
  const typedoc = path.join(import.meta.dirname, "node_modules");
  const api = `const { trace } = await import("${pathToFileURL(path.join(REPOSITORY, "dist/index.js"))}");
    for (const entry of ${JSON.stringify(ENTRIES)}) await trace(entry);`;
  runOnce(seqdoc("build"));
  const times = sideBySide(
    {
      node: { cwd, args: ["-e", ""] },
      bare: { cwd, args: [path.join(import.meta.dirname, "bare-ts-morph.mjs"), KUBELET] },
      typedoc: {
        cwd,
        args: [
          `${typedoc}/typedoc/bin/typedoc`,
          KUBELET,
          "--plugin",
          `${typedoc}/typedoc-plugin-markdown/dist/index.js`,
          "--out",
          `${outside}/api`,
          "--skipErrorChecking",
          "--disableGit",
          "--sourceLinkTemplate",
          "{path}#L{line}",
        ],
      },
      mermaid: mermaid(),
      mermaidPng: mermaid("-e", "png", "-s", "2"),
      coldBuild: {
        ...seqdoc("build", "--no-cache"),
        before: () => fs.rmSync(path.join(cwd, "site"), { recursive: true }),
      },
      coldCheck: seqdoc("check", "--no-cache"),
      build: seqdoc("build"),
      check: seqdoc("check"),
      help: seqdoc("--help"),
      version: seqdoc("--version"),
      trace: seqdoc("trace", "Kubelet.syncPod", "--no-cache"),
      list: seqdoc("list", "--no-cache"),
      diff: seqdoc("diff", "HEAD", "--no-cache"),
      svg: seqdoc("export", "--out", `${outside}/svg`),
      png: seqdoc("export", "--format", "png", "--out", `${outside}/png`),
      api: {
        cwd: other,
        args: ["--input-type=module", "-e", api],
        before: () => fs.rmSync(path.join(other, "node_modules/.cache"), { recursive: true }),
      },
    },
    rounds,
  );
  const row = (job, name, against, others, target) =>
    report(
      job,
      times[name].seconds,
      against,
      others.reduce((sum, other) => sum + times[other].seconds, 0),
      target,
    );
  row("`build --no-cache`, with the site", "coldBuild", "TypeDoc + mermaid-cli", ["typedoc", "mermaid"], 0.5);
  row("`check --no-cache`", "coldCheck", "bare ts-morph", ["bare"], 1);
  row("`check`, nothing changed", "check", "TypeDoc", ["typedoc"], 0.2);
  row("`build`, nothing changed", "build", "TypeDoc", ["typedoc"], 0.2);
  report("`serve`, from a save to the new diagram", await timeServe(cwd), "cold build", times.coldBuild.seconds, 0.25);
  row("`--help`", "help", "empty Node.js", ["node"], 2);
  row("`--version`", "version", "empty Node.js", ["node"], 2);
  row("`trace --no-cache`, with the cut", "trace", "bare ts-morph", ["bare"]);
  row("`list --no-cache`", "list", "bare ts-morph", ["bare"]);
  row("`diff --no-cache`", "diff", "bare ts-morph", ["bare"]);
  row("`export`, SVG", "svg", "mermaid-cli", ["mermaid"]);
  row("`export`, PNG", "png", "mermaid-cli to PNG", ["mermaidPng"]);
  row("API: eight `trace` calls, from an empty cache", "api", "bare ts-morph", ["bare"]);
}

async function timeServe(cwd) {
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0"], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const [address] = /http:\S+/.exec(String(await once(server.stdout, "data")));
  const source = fs.readFileSync(path.join(cwd, KUBELET), "utf8");
  const times = [];
  for (let edit = 0; edit < 7; edit++) {
    await pause(500);
    const started = performance.now();
    fs.writeFileSync(
      path.join(cwd, KUBELET),
      source.replace("this.probeManager.addPod(ctx, pod);", `if (ctx.edit${edit}) $&`),
    );
    for (
      let tries = 0;
      !(await (await fetch(new URL("content/guide.html", address))).text()).includes(`ctx.edit${edit}`);
      tries++
    ) {
      if (tries > 2000) throw new Error("`serve` never showed the edit");
      await pause(5);
    }
    times.push((performance.now() - started) / 1000);
  }
  server.kill();
  fs.writeFileSync(path.join(cwd, KUBELET), source);
  return median(times);
}
