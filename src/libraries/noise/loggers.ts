import type { Library } from "../model.js";

export const loggers: Library = {
  name: "Loggers",
  family: "Noise",
  packages: [
    "pino",
    "pino-http",
    "nestjs-pino",
    "winston",
    "bunyan",
    "consola",
    "loglevel",
    "log4js",
    "debug",
    "signale",
    "tslog",
    "npmlog",
    "roarr",
    "@logtape/logtape",
  ],
  rows: [{ methods: "*", noise: true }],
};
