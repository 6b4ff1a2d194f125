// exact
function batch() {}
function email() {}
function run(job: { kind: string }) {
  if (job.kind === "batch") { batch(); run({ kind: "email" }); return; }
  email();
}
export function main() { run({ kind: "batch" }); }
