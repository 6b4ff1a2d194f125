// Passport runs the strategies that `authenticate` names, and each calls a function of the project to identify the
// user.
import { words } from "../../flow/conditions.js";
import { choice } from "../../flow/model.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Layer } from "../entries.js";
import type { Library } from "../model.js";
import type { Run, Script } from "../runs.js";

const PACKAGES = ["passport", "koa-passport", "@fastify/passport"];
const NEST = "@nestjs/passport";

interface Strategy {
  name: string | undefined;
  /** What its arrow is called. */
  label: string;
  verify: Expression;
  /** Whether that function's last parameter is `done`. */
  takesDone: boolean;
}

export function strategiesOf(call: LibraryCall): string | undefined {
  return (
    call
      .argument(0)
      .elements()
      .flatMap((each) => each.constant() ?? [])
      .join(" ") || undefined
  );
}

export function admitsAnonymous(call: LibraryCall): boolean {
  return /(^| )(anonymous|session)( |$)/.test(strategiesOf(call) ?? "");
}

/** A strategy that is not given a name has its package's: `google` for `passport-google-oauth20`. */
function defaultName({ package: name, path }: PackageValue): string {
  if (name === "passport-http") return path.startsWith("Digest") ? "digest" : "basic";
  const own = name.replace(/^@.*\//, "").replace(/^passport-(http-)?/, "");
  return own.startsWith("oauth2") ? own : own.replace(/-oauth\d*$|\d+$/, "");
}

function givenToUse(call: LibraryCall): Strategy[] {
  const given = call.arguments.at(-1) ?? call.argument(0);
  const [origin] = given.origins();
  const own = call.arguments.length > 1 ? call.argument(0) : given.isObject() ? given.property("name") : undefined;
  const name = own?.constant() ?? (origin && call.arguments.length === 1 ? defaultName(origin) : undefined);
  const verify = (origin?.calls.at(-1)?.arguments ?? given.baseArguments()).findLast((each) => each.isFunction());
  if (verify) return [{ name, label: `verify ${name}`, verify, takesDone: true }];
  const method = given.property("authenticate");
  return method.isFunction() ? [{ name, label: given.name() ?? "authenticate", verify: method, takesDone: false }] : [];
}

function declaredInNest(search: Search): Strategy[] {
  return search.calls([NEST], "PassportStrategy").flatMap((call) => {
    const type = call.argument(0).within();
    const [base] = call.argument(0).origins();
    const name = call.argument(1).isGiven() ? call.argument(1).constant() : base && defaultName(base);
    const verify = type.instance().property("validate");
    return verify.isFunction() ? [{ name, label: type.name() ?? "validate", verify, takesDone: false }] : [];
  });
}

/** @param call One of `authenticate`, `session` or NestJS's `AuthGuard`. */
function strategiesFor(call: LibraryCall, search: Search): Strategy[] {
  const names = call.name === "session" ? ["session"] : (strategiesOf(call)?.split(" ") ?? []);
  const all = [...search.callsBesideImport(PACKAGES, "use").flatMap(givenToUse), ...declaredInNest(search)];
  const sessions = (): Strategy[] =>
    search
      .calls(PACKAGES, "deserializeUser")
      .map((each) => ({ name: "session", label: each.name, verify: each.argument(0), takesDone: true }));
  return names.flatMap((name) => (name === "session" ? sessions() : all.filter((each) => each.name === name)));
}

/**
 * The project's functions that a Passport guard runs. A request with no credentials never reaches them. `mayAdmit` says
 * whether the project may let such a request through itself.
 */
export function verifiersBehind(
  call: LibraryCall,
  search: Search,
  mayAdmit = false,
): Extract<Layer, { kind: "before" }>[] {
  const isGuard =
    [...PACKAGES, NEST].includes(call.receiver.package) && /^(authenticate|session|AuthGuard)$/.test(call.name);
  const strategies = isGuard ? strategiesFor(call, search) : [];
  const isSure = !mayAdmit && insistsOn(call, strategies);
  return strategies.map(({ name, label, verify, takesDone }) => ({
    kind: "before",
    handler: verify,
    name: label,
    facts: undefined,
    signature: {
      package: "passport",
      parameters: verify
        .parameters()
        .map((_, index, all) => (takesDone && index === all.length - 1 ? "Done" : undefined)),
    },
    when: isSure ? undefined : words(hasCredentials(name)),
  }));
}

/** Whether a request passes only by the one strategy. With a callback, the project decides by itself. */
function insistsOn(call: LibraryCall, [only, other]: Strategy[]): boolean {
  const isOnly = only !== undefined && !other && strategiesOf(call) === only.name;
  return isOnly && !admitsAnonymous(call) && !call.arguments.some((each) => each.isFunction());
}

function hasCredentials(name: string | undefined): string {
  return `the request has ${name} credentials`;
}

/**
 * The script for a guard that the project calls itself, as in `authenticate("jwt", done)(request, response)` and
 * `super.canActivate(context)`.
 */
export function verifying(call: LibraryCall, search: Search): Script {
  const made = call.receiver.calls.findLast(({ name }) => name === "authenticate" || name === "AuthGuard");
  if (!made) return [];
  const strategies = strategiesFor(made, search);
  const mayAdmit = call.receiver.heir?.instance().property("handleRequest").isFunction();
  const isSure = !mayAdmit && insistsOn(made, strategies);
  return strategies.map(({ name, label, verify, takesDone }) => {
    const given = verify
      .parameters()
      .map((_, index, all) => (takesDone && index === all.length - 1 ? call.parameter(index) : search.unknown));
    const run: Run = {
      kind: "run",
      name: label,
      how: "awaited",
      isCaught: true,
      functions: [verify],
      arguments: given,
    };
    return isSure ? run : choice<Script[number]>(hasCredentials(name), [run]);
  });
}

export const passport: Library = {
  name: "Passport",
  family: "Servers",
  packages: [...PACKAGES, "passport-*"],
  plumbing: /^initialize\(\)$/,
  rows: [
    { methods: "authenticate", subject: strategiesOf, admitsAll: admitsAnonymous },
    {
      methods: "()",
      on: /authenticate\(\)$/,
      // With a callback, the project decides by itself who passes.
      when: ({ receiver: { calls } }) =>
        !admitsAnonymous(calls.at(-1)!) && !calls.at(-1)!.arguments.some((each) => each.isFunction()),
      guard: true,
      label: () => "passport.authenticate",
      subject: ({ receiver }) => strategiesOf(receiver.calls.at(-1)!),
      callback: "now",
      runs: verifying,
    },
    { methods: "()", on: /authenticate\(\)$/, runs: verifying },
    { methods: "session", admitsAll: () => true },
    { methods: "()", on: /^Done\(\)$|\(\)\(\)\.#\d$/, noise: true },
  ],
};
