import type { Target } from "../../flow/code.js";
import type { Library } from "../model.js";

const LOGGER = /^(log|logger|logging|debug|klog)(\.[cm]?[jt]s)?$|Logger(Service)?$|^Log(ging|Service)?$/;
const LOGS = /^(log|debug)$|^log(Trace|Debug|Info|Warn|Warning|Error)$/;

/** Marks a target whose names are those of a logger, whether it is a package's or the project's own. */
export function markLogger(target: Target): Target {
  const isOfLogger = [target.lifeline.label, ...target.owners].some((name) => LOGGER.test(name));
  // `withLogger(logger, work)` runs the work, so it is not logging.
  if (/^(with|run)[A-Z]/.test(target.name) && target.routine) return target;
  return isOfLogger || (target.form === "function" && LOGS.test(target.name)) ? { ...target, isLogging: true } : target;
}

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
