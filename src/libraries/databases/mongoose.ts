import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";

function modelName({ receiver }: LibraryCall): string | undefined {
  const made = receiver.calls.find(({ name }) => name === "model");
  return made?.argument(0).constant() ?? receiver.annotated?.typeArguments[0]?.name();
}

export const mongoose: Library = {
  name: "Mongoose",
  family: "Databases",
  packages: ["mongoose"],
  system: "database",
  rows: [
    {
      methods: "find findOne findById countDocuments estimatedDocumentCount exists distinct aggregate",
      effect: "read",
      subject: modelName,
    },
    {
      methods:
        "create save insertOne insertMany bulkSave bulkWrite updateOne updateMany replaceOne deleteOne deleteMany findOneAndUpdate findOneAndReplace findOneAndDelete findByIdAndUpdate findByIdAndDelete",
      effect: "write",
      subject: modelName,
    },
    { methods: "save updateOne replaceOne deleteOne", onResult: true, effect: "write", subject: modelName },
    { methods: "transaction withTransaction", callback: "now", noise: true },
    { methods: "sort slice", noise: true },
    { methods: "*", noise: true },
  ],
};
