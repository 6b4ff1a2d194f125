// How time and memory grow with a project, and what a very large real package costs.
import fs from "node:fs";
import path from "node:path";
import { bareLoad, CLI, runOnce, scratchFolder, table } from "./measure.mjs";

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

export async function benchScale(options) {
  const [small, large] = [500, 5000].map(generatedProject);
  const rows = ["build", "check"].flatMap((command) => {
    const [few, many] = [small, large].map((cwd) => ({ cwd, args: [CLI, command, "--no-cache"], memory: true }));
    return [
      [`\`${command} --no-cache\``, many, ["a tenth of them", few], 10],
      [`Memory of \`${command}\``, many, ["a tenth of them", few], 10, "megabytes"],
    ];
  });
  await table("5,000 generated files and 1,000 pages", options, rows);
}

/** @param folder An installed package that ships `src/`. */
export async function benchLarge(folder, options) {
  const compilerOptions = { target: "esnext", module: "preserve", strict: true, skipLibCheck: true };
  const cwd = scratchFolder({ "tsconfig.json": JSON.stringify({ compilerOptions }) });
  fs.cpSync(path.join(folder, "src"), path.join(cwd, "src"), { recursive: true });
  const inSmallHeap = ({ args }) => ({ cwd, args: ["--max-old-space-size=1536", ...args], memory: true });
  const list = inSmallHeap({ args: [CLI, "list", "--no-cache"] });
  const bare = ["bare ts-morph", inSmallHeap(bareLoad(cwd, "src/index.ts"))];
  const { name, version } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  await table(`\`${name}\` ${version}, in a 1.5 GB heap`, options, [
    ["`list --no-cache`", list, bare, 1.5],
    ["Memory of `list`", list, bare, undefined, "megabytes"],
  ]);
}
