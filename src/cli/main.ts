#!/usr/bin/env node
// Declares the commands. Each one's code is loaded only when it runs, so that `--help` is quick.
import { Command, CommanderError, Option } from "commander";
import { SeqdocError } from "../base/error.js";
import { VERSION } from "../base/package.js";
import { EXPORT_FORMATS, TRACE_FORMATS } from "../formats/table.js";
import { tell } from "./terminal.js";

const program = new Command("seqdoc")
  .description("Draws what TypeScript really does as sequence diagrams in Markdown, and keeps them true.")
  .version(VERSION)
  .exitOverride();

function command(
  usage: string,
  description: string,
  load: () => Promise<{ run(...args: never[]): Promise<number> }>,
): Command {
  return program
    .command(usage)
    .description(description)
    .option("--no-cache", "neither read nor write the cache")
    .action(async (...args) => {
      // Without the cache the compiler is always needed, so start loading it at once.
      if (!args.at(-2).cache) (await import("../engine/thread.js")).startThread();
      process.exitCode = await (await load()).run(...(args as never[]));
    });
}

function format(...choices: string[]): Option {
  return new Option("--format <format>", "the form of the output").choices(choices).default(choices[0]);
}

function repeatable(flags: string, description: string): Option {
  return new Option(flags, description).argParser((value, earlier: string[] = []) => [...earlier, value]);
}

command("trace <symbol...>", "print one flow", () => import("./trace.js"))
  .addOption(format(...TRACE_FORMATS))
  .option("--why", "say why each call goes to its target, and why one is left out (as text, unless --format json)")
  .option("--depth <levels>", "levels of calls shown")
  .addOption(new Option("--detail <detail>", "which calls are shown").choices(["story", "all", "main", "annotated"]))
  .option("--budget <messages>", "the most messages of a story (default: 25)")
  .addOption(repeatable("--given <source=value>", "a value for a parameter or a condition"))
  .addOption(new Option("--errors <shown>", "with false, only the path that succeeds").choices(["true", "false"]))
  .option("--no-errors", "the same as --errors false")
  .addOption(repeatable("--hide <names>", "leave out these calls, classes or paths"))
  .addOption(repeatable("--leaf <names>", "draw these without their inside"))
  .addOption(repeatable("--expand <names>", "open these calls"))
  .option("--to <symbol>", "only the paths that lead there")
  .addOption(repeatable("--participants <list>", "the order and labels of lifelines"))
  .addOption(repeatable("--labels <callee=words>", "words for a call"))
  .addOption(repeatable("--replies <callee=words>", "the answer to a call"))
  .addOption(repeatable("--notes <callee=words>", "a note at a call"))
  .addOption(repeatable("--when <condition=words>", "words for a condition"))
  .addOption(repeatable("--bind <type=class>", "the implementation meant"))
  .addOption(repeatable("--calls <callee=symbol>", "a hop that the code cannot show"))
  .addOption(repeatable("--choice <names>", "a chain of these calls is one choice"))
  .option("--actor <label>", "who sends the first message")
  .addOption(new Option("--steps <style>", "how a page lists the steps").choices(["folded", "open", "none"]));

command(
  "list [pattern]",
  "list the annotated flows, then the functions that would make good entries",
  () => import("./list.js"),
)
  .addOption(format("text", "json"))
  .option("--all", "list every entry, not only the best")
  .option("--footprint", "list the routes, jobs, listeners and commands, each with its guards and effects")
  .addOption(repeatable("--with <what>", 'only those that do or reach this: "write pages", a system, a function'))
  .addOption(repeatable("--without <what>", "only those that this guard cannot stop, or that never reach this"));

command("init", "write seqdoc.yaml and a first page, and print the CI workflow", () => import("./init.js"));

command("build", "refresh the pages in place, then write the site", () => import("./build.js"))
  .allowExcessArguments()
  .usage("[options] [files...]")
  .option("--refit", "choose each story afresh, or only those in the named files")
  .option("--no-site", "skip the site")
  .option("--repin", "move every link forward to the pin base");

command("check", "report what is stale, and change no page", () => import("./check.js"))
  .addOption(format("text", "json", "github"))
  .allowExcessArguments()
  .usage("[options] [files...]")
  .option("--staged", "also fail where a page differs from git's index, for a pre-commit hook")
  .option("--permalinks", "also follow hand-written permalinks through git");

command(
  "diff <git-ref>",
  "say what has changed in what the routes and jobs do, since the merge base of a ref",
  () => import("./diff.js"),
)
  .addOption(format("markdown", "json"))
  .option("--exit-code", "exit with 1 if there is something to tell");

command(
  "serve",
  "serve the site on loopback, and refresh it as code and pages change",
  () => import("./serve.js"),
).option("--port <number>", "the port to listen on; 0 for any that is free (default: 4680)");

command("export [symbols...]", "write the pages' diagrams, or the flows named, as files", () => import("./export.js"))
  .addOption(format(...EXPORT_FORMATS))
  .option("--out <folder>", "where to write them (default: diagrams)");

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // It is not an error if the reader closes the pipe early, as `head` does.
  if (error.code === "EPIPE") process.exit();
  tell(`error: The output could not be written: ${error.message}`);
  process.exit(2);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const isExpected = error instanceof SeqdocError || (error instanceof Error && "syscall" in error);
    const unexpected = process.env.SEQDOC_DEBUG
      ? (error as Error).stack
      : `${String(error)}\nThis is a fault in seqdoc. Set SEQDOC_DEBUG=1 to see where.`;
    tell(`error: ${isExpected ? error.message : unexpected}`);
    process.exitCode = 2;
  }
}
