import { choice } from "../../flow/model.js";
import { firstArgument, type Library } from "../model.js";
import type { Script } from "../runs.js";
import { runOption } from "./queries.js";

/** A submission runs the validators of all these events. */
const EVENTS = ["onChange", "onBlur", "onSubmit"];

export const tanstackForm: Library = {
  name: "TanStack Form",
  family: "Front ends",
  packages: [
    "@tanstack/react-form",
    "@tanstack/react-form-start",
    "@tanstack/react-form-nextjs",
    "@tanstack/form-core",
  ],
  system: "form",
  rows: [
    {
      methods: "handleSubmit",
      on: /\b(use\w*Form|FormApi)\(\)$/,
      effect: "send",
      callback: "never",
      runs({ receiver }) {
        const options = receiver.calls.at(-1)!.argument(0);
        const validators = options.property("validators");
        const run = (names: string[]): Script => names.map((name) => runOption(validators, name));
        const later = run(EVENTS.map((name) => `${name}Async`));
        const submitting = [runOption(options.property("listeners"), "onSubmit"), runOption(options, "onSubmit")];
        return [
          ...run(EVENTS),
          choice("no error is found yet", later),
          choice("it is valid", submitting, [runOption(options, "onSubmitInvalid")]),
        ];
      },
    },
    { methods: "formOptions", noise: true, callback: "never", returns: firstArgument },
    { methods: "*", noise: true, callback: "never" },
  ],
};
