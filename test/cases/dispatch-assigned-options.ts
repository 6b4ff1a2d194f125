// options that are copied onto an instance replace its fields
function logToScreen() {}
function logToDisk() {}
class Job {
  log = logToScreen;
  constructor(options: Partial<Job>) { Object.assign(this, options); }
  run() { this.log(); }
}
export function main(quiet: boolean) { new Job(quiet ? { log: logToDisk } : {}).run(); }
