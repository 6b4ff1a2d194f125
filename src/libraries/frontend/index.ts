import type { Library } from "../model.js";
import { angular, angularClient } from "./angular.js";
import { react } from "./react.js";
import { reactHookForm } from "./react-hook-form.js";
import { reactQueryAuth } from "./react-query-auth.js";
import { tanstackForm } from "./tanstack-form.js";
import { tanstackQuery } from "./tanstack-query.js";
import { trpcClient } from "./trpc.js";
import { zustand } from "./zustand.js";

export const FRONT_ENDS: Library[] = [
  react,
  reactHookForm,
  tanstackForm,
  tanstackQuery,
  reactQueryAuth,
  zustand,
  trpcClient,
  angular,
  angularClient,
];
