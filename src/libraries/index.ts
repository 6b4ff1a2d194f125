import { DATABASES } from "./databases/index.js";
import { FRONT_ENDS } from "./frontend/index.js";
import { LANGUAGE } from "./language/index.js";
import type { Library } from "./model.js";
import { NOISE } from "./noise/index.js";
import { OUTGOING } from "./outgoing/index.js";
import { QUEUES } from "./queues/index.js";
import { RPC } from "./rpc/index.js";
import { SERVERS } from "./servers/index.js";

/** If several models name one package, the first with a row for a call is used. */
export const LIBRARIES: Library[] = [
  ...QUEUES,
  ...RPC,
  ...SERVERS,
  ...DATABASES,
  ...OUTGOING,
  ...FRONT_ENDS,
  ...LANGUAGE,
  ...NOISE,
];
