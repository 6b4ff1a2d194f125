import { firstArgument, type Library } from "../model.js";

export const reactHookForm: Library = {
  name: "React Hook Form",
  family: "Front ends",
  packages: ["react-hook-form", "@hookform/resolvers"],
  rows: [
    // `handleSubmit(onValid, onInvalid)` runs neither. It gives the form's handler, which runs one of them.
    {
      methods: "handleSubmit",
      when: (call) => call.arguments.length === 1,
      noise: true,
      callback: "never",
      returns: firstArgument,
    },
    { methods: "handleSubmit", noise: true, returns: firstArgument },
    { methods: "*", noise: true },
  ],
};
