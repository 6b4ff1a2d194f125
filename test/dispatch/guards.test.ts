// What a guard is called, what its subject is, and whether it is one on a given route.
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { codeFor } from "../../src/dispatch/symbols/entries.js";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";
import { makeProject } from "../support/project.js";

const TSCONFIG = JSON.stringify({ compilerOptions: { lib: ["esnext"], experimentalDecorators: true } });

/** Gives the calls that an entry makes, those around it first. */
function callsIn(source) {
  const { root } = makeProject({ "tsconfig.json": TSCONFIG, "main.ts": source });
  const code = codeFor(new Project(new Sources(loadConfig(root))));
  return (symbol) => [...code.entry(symbol).target.routine.calls()];
}

test("a call's subject is its constants, less messages and what may be a secret", () => {
  const subjects = {
    'can(user, "task:create")': "task:create",
    "can(user, Role.Admin, Level.High)": "admin High",
    'can(user, [Role.Admin, "owner"], ...EDITORS)': "admin owner editor",
    'can(user, { role: Role.Admin, strict: true, tries: 3, message: "Forbidden" })': "admin",
    "can(user, Plan.PRO, permissions.createApiKey)": "PRO createApiKey",
    'can(user, "You may not do this", "a,b", 403, process.env.ROLE, user.role)': undefined,
    'can(user, ADMIN_PASSWORD, { apiKey: "sesame" }, "sk_live_4eC39HqLyjWDarjtT1zdp7dc")': undefined,
    'ensure(user, "Missing")': undefined,
    'requireApiKey(request, "sesame")': undefined,
    'gate(request, "x-gate", "sesame")': "x-gate",
    'gateAny(request, ["sesame", "open"])': undefined,
    'same(request.query.word, "sesame")': undefined,
    'signed(request, "sesame")': undefined,
    'hasRole(request, "admin")': "admin",
    'assert(user, "missing")': undefined,
  };
  const calls =
    callsIn(`import assert from "node:assert"; import { Plan } from "billing"; import jwt from "jsonwebtoken";
    enum Role { Admin = "admin" } enum Level { Low, High }
    const EDITORS = ["editor"], ADMIN_PASSWORD = "sesame", permissions = { createApiKey: "createApiKey" } as const;
    function can(user, ...wanted) { if (!user.can(wanted)) throw new Error(); }
    function ensure(value, message) { if (!value) throw new Error(message); }
    function requireApiKey(request, wanted) { if (request.given !== wanted) throw new Error(); }
    function gate(request, name, word) { const given = request.headers[name]; if (given !== word) throw new Error(); }
    function gateAny({ cookies: { word } }, words) { if (!words.includes(word)) throw new Error(); }
    function same(a, b) { if (a !== b) throw new Error(); }
    function sent(request) { return request.get("x-word").trim(); }
    function signed(request, word) { same(sent(request), \`Word \${word}\`); }
    function hasRole(request, role) { const claims = jwt.verify(request.headers.authorization); same(claims.role, role); }
    export function main(user, request) { ${Object.keys(subjects).join(";\n")} }`)("main");
  expect(Object.fromEntries(Object.keys(subjects).map((call, at) => [call, calls[at].guardSubject()]))).toEqual(
    subjects,
  );
});
