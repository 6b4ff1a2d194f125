import type { Library } from "../model.js";

/** `completions.create` asks for an answer. By its verb alone it would count as a write. */
export const languageModels: Library = {
  name: "Clients of language models",
  family: "Outgoing",
  packages: ["openai", "@anthropic-ai/sdk", "groq-sdk"],
  rows: [
    {
      methods: "create parse stream generate",
      on: /(?<!\.threads)\.(completions|responses|messages|embeddings|moderations|images|speech|transcriptions|translations)$/,
      effect: "send",
      label: ({ receiver, name }) => `${receiver.path.split(".").at(-1)}.${name}`,
    },
  ],
};

export const aiSdk: Library = {
  name: "AI SDK",
  family: "Outgoing",
  packages: ["ai"],
  system: "language model",
  isPartial: true,
  rows: [
    { methods: "generateText generateObject generateImage embed embedMany", on: /^$/, effect: "send" },
    { methods: "streamText streamObject", on: /^$/, effect: "send", isSync: true },
    { methods: "createUIMessageStream createDataStream createDataStreamResponse", on: /^$/, noise: true },
    {
      methods:
        "createUIMessageStreamResponse convertToModelMessages convertToCoreMessages smoothStream stepCountIs generateId",
      on: /^$/,
      noise: true,
    },
  ],
};
