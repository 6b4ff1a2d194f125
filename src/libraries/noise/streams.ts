import { callbackResult, type Library } from "../model.js";

export const streams: Library = {
  name: "Streams",
  family: "Noise",
  packages: ["rxjs", "node:stream", "node:string_decoder", "node:zlib", "node:async_hooks"],
  rows: [
    { methods: "run runInAsyncScope", noise: true, callback: "now", returns: callbackResult },
    { methods: "*", noise: true },
  ],
};
