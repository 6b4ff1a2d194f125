// How time and memory grow with a project, and what a very large real package costs.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CLI, report, runOnce, scratchFolder, sideBySide } from "./measure.mjs";

/** Modules of five files and one page each. All use the same method names, as real services do. */
export function generatedProject(fileCount) {
  const files = { "tsconfig.json": '{ "compilerOptions": { "lib": ["esnext"], "types": [] } }' };
  for (let n = 0; n < fileCount / 5; n++) {
    const helpers = Array.from(
      { length: 12 },
      (_, at) => `export function check${at}(id: string) {\n  if (id.length > ${at}) throw new Error(id);\n}`,
    );
    Object.assign(files, {
      [`src/m${n}/rules.ts`]: helpers.join("\n"),
      [`src/m${n}/port.ts`]: `export interface Store${n} { load(id: string): Promise<string>; save(id: string): Promise<void> }`,
      [`src/m${n}/store.ts`]: `import type { Store${n} } from "./port";
        export class Memory${n} implements Store${n} {
          private rows = new Map<string, string>();
          async load(id: string) { return this.rows.get(id) ?? ""; }
          async save(id: string) { this.rows.set(id, id); }
        }`,
      [`src/m${n}/service.ts`]: `import type { Store${n} } from "./port"; import { check1, check2 } from "./rules";
        export class Service${n} {
          private store: Store${n};
          private done: () => void;
          constructor(store: Store${n}, done: () => void) { this.store = store; this.done = done; }
          async run(id: string) { check1(id); if (await this.store.load(id)) return; check2(id); await this.store.save(id); this.done(); }
        }`,
      [`src/m${n}/index.ts`]: `import { Service${n} } from "./service"; import { Memory${n} } from "./store"; import { check3 } from "./rules";
        const service = new Service${n}(new Memory${n}(), () => check3("done"));
        export async function handle${n}(id: string) { await service.run(id); }`,
      [`content/part${Math.floor(n / 20)}/m${n}.md`]: `# Module ${n}\n\nIt [loads](# "code:Service${n}.run > load") first.\n\n<!-- seqdoc handle${n} -->\n`,
    });
  }
  const cwd = scratchFolder(files);
  runOnce({ cwd, args: [CLI, "build"] });
  return cwd;
}

export function benchScale(rounds) {
  const [small, large] = [500, 5000].map(generatedProject);
  for (const command of ["build", "check"]) {
    const job = (cwd) => ({ cwd, args: [CLI, command, "--no-cache"], memory: true });
    const times = sideBySide({ small: job(small), large: job(large) }, rounds);
    report(
      `\`${command} --no-cache\`, 5,000 files and 1,000 pages`,
      times.large.seconds,
      "a tenth of them",
      times.small.seconds,
      10,
    );
    report("Its memory", times.large.megabytes, "a tenth of them", times.small.megabytes, 10, "MB");
  }
}

/** @param folder An installed package that ships `src/`. */
export function benchLarge(folder) {
  const cwd = scratchFolder({
    "seqdoc.yaml": JSON.stringify({ sources: [{ root: path.resolve(folder), include: ["src/**/*.ts"] }] }),
  });
  const heap = "--max-old-space-size=1536";
  const { entries } = JSON.parse(
    execFileSync(process.execPath, [heap, CLI, "list", "--format", "json", "--no-cache"], { cwd, maxBuffer: 2 ** 28 }),
  );
  const symbols = entries.slice(0, 8).map(({ symbol }) => symbol);
  fs.writeFileSync(path.join(cwd, "README.md"), symbols.map((symbol) => `<!-- seqdoc ${symbol} -->\n`).join("\n"));
  for (const args of [["list"], ["trace", symbols[0]], ["build"]]) {
    const { seconds, megabytes } = runOnce({ cwd, args: [heap, CLI, ...args, "--no-cache"], memory: true });
    console.log(
      `${path.basename(folder)}: \`${args[0]}\` in a 1.5 GB heap takes ${seconds.toFixed(1)} s and ${megabytes.toFixed(0)} MB`,
    );
  }
}
