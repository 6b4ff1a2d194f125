// Better Auth keeps the callbacks in its options and its plugins, and runs them only for its own endpoints.
import type { Expression, LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import type { Script } from "../runs.js";

const NEW_SESSION = ["databaseHooks.session.create.before", "databaseHooks.session.create.after"];

/** The options that each endpoint may call, of the instance or of a plugin. */
const CALLBACKS: Record<string, string[]> = {
  signUpEmail: ["databaseHooks.user.create.before", "databaseHooks.user.create.after", ...NEW_SESSION],
  signInEmail: NEW_SESSION,
  signInMagicLink: ["sendMagicLink"],
  sendVerificationEmail: ["emailVerification.sendVerificationEmail"],
  sendVerificationOTP: ["sendVerificationOTP"],
  requestPasswordReset: ["emailAndPassword.sendResetPassword"],
  forgetPassword: ["emailAndPassword.sendResetPassword"],
  createInvitation: ["sendInvitationEmail"],
};

function callbacksOf({ name, receiver }: LibraryCall): Script {
  const options = receiver.calls[0]?.argument(0);
  if (!options) return [];
  const plugins = options
    .property("plugins")
    .elements()
    .flatMap((plugin) => plugin.origins());
  const all = [options, ...plugins.flatMap(({ calls }) => calls[0]?.argument(0) ?? [])];
  return CALLBACKS[name]!.map((path) => {
    const keys = path.split(".");
    const functions = all.map((each) => keys.reduce((value: Expression, key) => value.property(key), each));
    return {
      kind: "run",
      name: keys.at(-1)!,
      functions: functions.filter((each) => each.isFunction()),
      how: "awaited",
    };
  });
}

export const betterAuth: Library = {
  name: "Better Auth",
  family: "Servers",
  packages: ["better-auth", "@better-auth/*"],
  isPartial: true,
  rows: [
    {
      methods:
        "betterAuth createAuthMiddleware magicLink emailOTP phoneNumber twoFactor organization apiKey genericOAuth sso stripe",
      on: /^$/,
      noise: true,
      callback: "never",
    },
    { methods: Object.keys(CALLBACKS).join(" "), on: /\.api$/, effect: "write", runs: callbacksOf },
  ],
};
