import { caches } from "./caches.js";
import { containers } from "./containers.js";
import { dates } from "./dates.js";
import { formats } from "./formats.js";
import { ids } from "./ids.js";
import { limiters } from "./limiters.js";
import { loggers } from "./loggers.js";
import { paths } from "./paths.js";
import { requestContext } from "./request-context.js";
import { schemas } from "./schemas.js";
import { prompts } from "./prompts.js";
import { settings } from "./settings.js";
import { translations } from "./translations.js";
import { streams } from "./streams.js";
import { terminal } from "./terminal.js";
import { tracing } from "./tracing.js";
import { assertions, memoizers, utilities } from "./utilities.js";
import type { Library } from "../model.js";

export const NOISE: Library[] = [
  loggers,
  terminal,
  dates,
  paths,
  ids,
  tracing,
  assertions,
  utilities,
  memoizers,
  formats,
  schemas,
  settings,
  containers,
  caches,
  requestContext,
  streams,
  limiters,
  translations,
  prompts,
];
