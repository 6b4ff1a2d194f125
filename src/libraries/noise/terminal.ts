import type { Library } from "../model.js";

export const terminal: Library = {
  name: "Colours and spinners",
  family: "Noise",
  packages: [
    "chalk",
    "picocolors",
    "kleur",
    "colorette",
    "ansi-colors",
    "ansis",
    "colors",
    "yoctocolors",
    "strip-ansi",
    "ora",
    "nanospinner",
    "cli-progress",
    "progress",
    "cli-table3",
    "boxen",
    "log-symbols",
  ],
  rows: [{ methods: "*", noise: true }],
};
