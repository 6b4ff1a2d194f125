// The scripts of the workflow that `init` prints, run by bash with stand-ins for `seqdoc` and `gh`.
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { workflowFor } from "../../src/commands/workflow.js";
import { loadConfig } from "../../src/config/load.js";
import { makeProject } from "../support/project.js";

const REVIEW = "**`DELETE /users` no longer passes `auth`.** $(touch broken) é";

test("the workflow posts one comment, keeps it up to date, and removes it", async () => {
  const project = makeProject({});
  const { jobs, permissions } = parse(await workflowFor(loadConfig(project.root), "main"));
  const [post] = jobs.comment.steps;
  const bash = (script, env) =>
    spawnSync("bash", ["-e", "-c", script], { cwd: project.root, env: { PATH: process.env.PATH, ...env } }).status;

  /** What the two jobs ask of GitHub, after `diff` has exited with this status. */
  function run(status, text, earlier = "") {
    project.write({ output: "", summary: "", calls: "" });
    const files = { RUNNER_TEMP: ".", GITHUB_OUTPUT: "output", GITHUB_STEP_SUMMARY: "summary", TEXT: text };
    const diff = jobs.check.steps.find(({ id }) => id === "review").run;
    if (bash(`npx() { printf %s "$TEXT"; return ${status}; }\n${diff}`, files) !== 0) return "fails";
    expect(project.read("summary")).toBe(text);
    const gh = `gh() { if [ "$2" = --paginate ]; then echo ${earlier}; else echo "$4 $5" >> calls; fi; }`;
    const env = { ...post.env, NUMBER: "7", GITHUB_REPOSITORY: "a/b", REVIEW: project.read("output").trim().slice(5) };
    expect(bash(`${gh}\n${post.run}`, env)).toBe(0);
    return project.read("calls").trim();
  }

  expect(run(1, REVIEW)).toBe("POST repos/a/b/issues/7/comments");
  expect(project.read("comment.md")).toBe(`${post.env.MARK}\n\n${REVIEW}`);
  expect(run(1, REVIEW, "42")).toBe("PATCH repos/a/b/issues/comments/42");
  expect(run(0, "Nothing.", "42")).toBe("DELETE repos/a/b/issues/comments/42");
  expect(run(0, "Nothing.")).toBe("");
  expect([run(2, ""), run(1, "")]).toEqual(["fails", "fails"]);

  // The job that may write has no checkout, and the one that runs the project's code may only read.
  expect([jobs.comment.steps.length, jobs.check.permissions, permissions]).toEqual([
    1,
    undefined,
    { contents: "read" },
  ]);
  expect(jobs.comment.if).toContain("head.repo.full_name == github.repository");
});
