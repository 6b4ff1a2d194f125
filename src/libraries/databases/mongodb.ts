import type { LibraryCall } from "../code.js";
import { firstConstant, type Action, type Change, type Library, type Row } from "../model.js";
import { changeOf } from "../verbs.js";

const READS = `findOne count countDocuments estimatedDocumentCount distinct options isCapped indexes indexExists
  indexInformation stats collections profilingLevel`;
const CURSORS = "find listIndexes listSearchIndexes listCollections watch";
const WRITES = `insertOne insertMany bulkWrite updateOne updateMany replaceOne deleteOne deleteMany findOneAndUpdate
  findOneAndReplace findOneAndDelete rename drop createIndex createIndexes dropIndex dropIndexes createSearchIndex
  createSearchIndexes dropSearchIndex updateSearchIndex`;
const BULK = /BulkOp\(\)/;

function collectionOf({ receiver }: LibraryCall): string | undefined {
  return receiver.calls
    .findLast(({ name }) => name === "collection")
    ?.argument(0)
    .constant();
}

/** A pipeline that ends in `$out` or `$merge` writes. */
export function aggregation(call: LibraryCall): Action {
  const stages = call.argument(0).elements();
  return stages.some((stage) => stage.isObject() && stage.members().some(({ name }) => /^\$(out|merge)$/.test(name)))
    ? "write"
    : "read";
}

/** With `upsert`, an update may create. */
export function changeWithOptions(call: LibraryCall): Change | undefined {
  const upserts = call.arguments.slice(2).some((options) => options.property("upsert").isTrue());
  return upserts ? undefined : changeOf(call.name);
}

/** The rows for the methods of the driver's collections, which other packages expose too. */
export function collectionRows(subject: Row["subject"], on?: RegExp): Row[] {
  const rows: Row[] = [
    { methods: "execute", on: BULK, effect: "write", subject },
    { methods: "find insert raw", on: BULK, noise: true },
    { methods: READS, effect: "read", subject },
    { methods: CURSORS, effect: "read", isLazy: true, subject },
    { methods: "aggregate", effect: aggregation, isLazy: true, subject },
    { methods: WRITES, effect: "write", change: changeWithOptions, subject },
  ];
  return rows.map((row) => ({ on, ...row }));
}

export const mongodb: Library = {
  name: "MongoDB",
  family: "Databases",
  packages: ["mongodb"],
  system: "database",
  // A cursor's callback is given a document.
  data: /\.(forEach|map|toArray)\(\)\.#\d/,
  rows: [
    { methods: "forEach", noise: true, callback: "each" },
    { methods: "map filter sort count", on: /\.(find|aggregate)\(\)/, noise: true },
    { methods: "createCollection renameCollection dropCollection", effect: "write", subject: firstConstant },
    { methods: "createIndex", on: /(^Db|\.db)\(\)$/, effect: "write", subject: firstConstant },
    ...collectionRows(collectionOf),
    { methods: "dropDatabase removeUser setProfilingLevel commitTransaction abortTransaction", effect: "write" },
    { methods: "command runCursorCommand", effect: "unknown" },
    { methods: "delete openUploadStream openUploadStreamWithId", on: /GridFSBucket/, effect: "write" },
    { methods: "openDownloadStream openDownloadStreamByName", effect: "read", isSync: true },
    { methods: "withSession withTransaction", callback: "now", noise: true },
    { methods: "connect close endSession db collection", noise: true },
    { methods: "*", noise: true },
  ],
};
