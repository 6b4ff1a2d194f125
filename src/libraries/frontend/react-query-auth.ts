import { block } from "../../flow/model.js";
import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import type { Script } from "../runs.js";
import { mutateRows, mutation, QUERY_CACHE, runOption } from "./queries.js";

/** `useLogin` is a mutation around the `loginFn` that `configureAuth` was given, and so on. */
function runMutation(call: LibraryCall): Script {
  const [configure, hook] = call.receiver.calls;
  if (!configure || !hook) return [];
  const name = `${hook.name.replace(/^use/, "").toLowerCase()}Fn`;
  return mutation(call, hook.argument(0), [runOption(configure.argument(0), name, [call.argument(0)])]);
}

export const reactQueryAuth: Library = {
  name: "react-query-auth",
  family: "Front ends",
  packages: ["react-query-auth"],
  system: QUERY_CACHE,
  rows: [
    ...mutateRows({ runs: runMutation }),
    {
      methods: "useUser",
      effect: "read",
      isSync: true,
      callback: "never",
      runs: ({ receiver }) =>
        receiver.calls.map((made) => block("callback", "when not cached", [runOption(made.argument(0), "userFn")])),
    },
    { methods: "*", noise: true, callback: "never" },
  ],
};
