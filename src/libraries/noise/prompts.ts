import type { Library } from "../model.js";

/** A question waits for the person at the terminal. The rest only prints. */
export const prompts: Library = {
  name: "Prompts",
  family: "Noise",
  packages: ["@clack/prompts", "inquirer", "@inquirer/*", "prompts", "enquirer"],
  system: "terminal",
  rows: [
    {
      methods:
        "() prompt text input password confirm select multiselect groupMultiselect checkbox autocomplete search editor",
      when: ({ isPromised }) => isPromised,
      effect: "read",
    },
    { methods: "*", noise: true },
  ],
};
