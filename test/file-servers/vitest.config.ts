export default { test: { include: ["real-runs.ts"], root: import.meta.dirname, testTimeout: 600_000 } };
