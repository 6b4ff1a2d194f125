// Each command on the kubelet port with eight diagrams, beside what users would run instead.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { findBrowser } from "../dist/formats/browser.js";
import { bareLoad, CLI, commitPages, median, REPOSITORY, runOnce, scratchFolder, table } from "./measure.mjs";

const KUBELET = "src/cluster/kubelet/kubelet.ts";
const SAMPLES = 3;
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
  commitPages(cwd, "content");
  // Being in a repository is a change.
  runOnce({ cwd, args: [CLI, "build"] });
  return cwd;
}

export async function benchKubelet(options) {
  const cwd = kubeletProject();
  const other = scratchFolder();
  fs.cpSync(cwd, other, { recursive: true });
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
  const modules = path.join(import.meta.dirname, "node_modules");
  const typedocFlags = `--plugin ${modules}/typedoc-plugin-markdown/dist/index.js --out ${outside}/api --skipErrorChecking --disableGit --sourceLinkTemplate {path}#L{line}`;
  const typedoc = { cwd, args: [`${modules}/typedoc/bin/typedoc`, KUBELET, ...typedocFlags.split(" ")] };
  const script = (code) => ({ cwd: other, args: ["--input-type=module", "-e", code] });
  const address = (file) => JSON.stringify(pathToFileURL(path.join(REPOSITORY, file)));
  const api = {
    ...script(
      `const { trace } = await import(${address("dist/index.js")}); for (const entry of ${JSON.stringify(ENTRIES)}) await trace(entry);`,
    ),
    before: () => fs.rmSync(path.join(other, "node_modules/.cache"), { recursive: true }),
  };
  const page = JSON.stringify(fs.readFileSync(path.join(cwd, "content/guide.md"), "utf8"));
  fs.writeFileSync(path.join(other, "page.json"), page);
  const withPlugin = (host, name, render) =>
    script(`import fs from "node:fs"; import { createRequire } from "node:module";
      const load = (name) => import(createRequire(${address("package.json")}).resolve(name));
      const [host, { default: plugin }] = await Promise.all([load("${host}"), import(${address(`dist/plugins/${name}.js`)})]);
      const page = JSON.parse(fs.readFileSync("page.json", "utf8")); ${render}`);
  const remark = withPlugin(
    "unified",
    "remark",
    'const processor = host.unified().use((await load("remark-parse")).default).use(plugin); await processor.run(processor.parse(page), page);',
  );
  const markdownIt = withPlugin(
    "markdown-it",
    "markdown-it",
    "host.default({ html: true }).use(plugin).render(page, {});",
  );
  const coldBuild = {
    ...seqdoc("build", "--no-cache"),
    before: () => fs.rmSync(path.join(cwd, "site"), { recursive: true }),
  };
  const toSvg = mermaid();
  const bare = ["bare ts-morph", bareLoad(cwd, KUBELET)];
  const node = ["empty Node.js", { cwd, args: ["-e", ""] }];
  await table("The kubelet port", options, [
    ["`build --no-cache`, with the site", coldBuild, ["TypeDoc + mermaid-cli", typedoc, toSvg], 0.5],
    ["`check --no-cache`", seqdoc("check", "--no-cache"), bare, 1.5],
    ["`check`, nothing changed", seqdoc("check"), ["TypeDoc", typedoc], 0.1],
    ["`build`, nothing changed", seqdoc("build"), ["TypeDoc", typedoc], 0.1],
    ["`serve`, from a save to the new diagram", () => served(other, timeSaves), ["cold build", coldBuild], 0.15],
    ["`serve`, opening a folded arrow", () => served(other, timeOpening), ["cold build", coldBuild], 0.15],
    ["`--help`", seqdoc("--help"), node, 2],
    ["`trace --no-cache`", seqdoc("trace", "Kubelet.syncPod", "--no-cache"), bare],
    ["`list --no-cache`", seqdoc("list", "--no-cache"), bare],
    ["`diff --no-cache`", seqdoc("diff", "HEAD", "--no-cache"), bare],
    ["`export`, SVG", seqdoc("export", "--out", `${outside}/svg`), ["mermaid-cli", toSvg]],
    [
      "`export`, PNG",
      seqdoc("export", "--format", "png", "--out", `${outside}/png`),
      ["mermaid-cli to PNG", mermaid("-e", "png", "-s", "2")],
    ],
    ["API: eight `trace` calls, from an empty cache", api, bare],
    ["The remark plugin", remark, ["mermaid-cli", toSvg]],
    ["The markdown-it plugin", markdownIt, ["mermaid-cli", toSvg]],
  ]);
}

/** The median of the times that `time` gives. Each run starts with the cache of a build. */
async function served(cwd, time) {
  runOnce({ cwd, args: [CLI, "build", "--no-site"] });
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0"], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [address] = /http:\S+/.exec(String(await once(server.stdout, "data")));
    const guide = new URL("content/guide.html", address);
    await textAt(guide);
    await pause(1500);
    return { seconds: median(await time(guide, cwd)) / 1000 };
  } finally {
    server.kill();
  }
}

async function textAt(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return response.text();
}

async function timeSaves(guide, cwd) {
  const file = path.join(cwd, KUBELET);
  const source = fs.readFileSync(file, "utf8");
  const times = [];
  for (let edit = 0; edit < SAMPLES; edit++) {
    const started = performance.now();
    fs.writeFileSync(file, source.replace("this.probeManager.addPod(ctx, pod);", `if (ctx.edit${edit}) $&`));
    while (!(await textAt(guide)).includes(`ctx.edit${edit}`)) {
      if (performance.now() - started > 120_000) throw new Error("`serve` never showed the edit");
      await pause(5);
    }
    times.push(performance.now() - started);
    await pause(500);
  }
  fs.writeFileSync(file, source);
  return times;
}

async function timeOpening(guide) {
  const links = new Set((await textAt(guide)).match(/(?<=href=")[^"]*\?[^"]*symbol=[^"]*/g));
  if (links.size === 0) throw new Error("The page has no folded arrow");
  const times = [];
  for (const link of [...links].slice(0, SAMPLES * 3)) {
    const started = performance.now();
    await textAt(new URL(link.replaceAll("&amp;", "&"), guide));
    times.push(performance.now() - started);
  }
  return times;
}
