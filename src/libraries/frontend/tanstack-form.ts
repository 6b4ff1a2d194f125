import { choice } from "../../flow/model.js";
import type { Library } from "../model.js";
import { runOption } from "./queries.js";

export const tanstackForm: Library = {
  name: "TanStack Form",
  family: "Front ends",
  packages: ["@tanstack/react-form"],
  system: "form",
  rows: [
    {
      methods: "handleSubmit",
      on: /\buse\w*Form\(\)$/,
      effect: "send",
      callback: "never",
      runs({ receiver }) {
        const options = receiver.calls.at(-1)!.argument(0);
        return [choice("it is valid", [runOption(options, "onSubmit")], [runOption(options, "onSubmitInvalid")])];
      },
    },
    { methods: "*", noise: true, callback: "never" },
  ],
};
