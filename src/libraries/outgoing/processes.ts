import { isSubcommand } from "../../base/secrets.js";
import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";

/** The program and its subcommand, as in `git push`. Later words may be secrets. */
function commandOf(call: LibraryCall): string | undefined {
  const [program, inLine] = call.argument(0).template()?.trim().split(/\s+/) ?? [];
  if (!program || !/^[\w./-]+$/.test(program)) return undefined;
  const first = inLine ?? call.argument(1).elements()[0]?.constant();
  return first && isSubcommand(program, first) ? `${program} ${first}` : program;
}

export const processes: Library = {
  name: "node:child_process and execa",
  family: "Outgoing",
  packages: ["node:child_process", "execa", "tinyexec", "cross-spawn"],
  system: "shell",
  data: /#\d/,
  rows: [
    // With options alone, execa gives a function that has them.
    { methods: "execa execaSync $ ()", when: (call) => call.argument(0).isObject(), noise: true },
    {
      methods: "exec execFile execa execaCommand execaNode $ x ()",
      when: (call) => call.argument(0).isGiven(),
      effect: "send",
      label: ({ name, receiver }) => (name === "()" ? receiver.calls[0]?.name.replace("()", "exec") : undefined),
      subject: commandOf,
    },
    {
      methods: "spawn fork execSync execFileSync spawnSync execaSync execaCommandSync xSync sync",
      effect: "send",
      isSync: true,
      subject: commandOf,
    },
    { methods: "kill", onResult: true, effect: "send", isSync: true },
  ],
};
