import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // Loading the compiler afresh for each file would take a third of the run.
    isolate: false,
    unstubEnvs: true,
    expect: { requireAssertions: true },
  },
});
