import { defineConfig } from "vitest/config";
import { PATH_WITH_TOOLS } from "./scripts/programs.mjs";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    env: { PATH: PATH_WITH_TOOLS },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // As in the engine's worker, these make the analysis warm up sooner.
    execArgv: ["--no-turbo-inlining", "--max-semi-space-size=32"],
    // Loading the compiler afresh for each file would take a third of the run.
    isolate: false,
    unstubEnvs: true,
    expect: { requireAssertions: true },
  },
});
