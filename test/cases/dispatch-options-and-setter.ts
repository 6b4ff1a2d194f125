// exact: collaborators given in an options object, with a default, and by a setter
interface Log { write(): void }
class Screen implements Log { write() {} }
class Disk implements Log { write() {} }
class Unused implements Log { write() {} }
class Job {
  private readonly log: Log;
  constructor({ log = new Screen() }: { log?: Log } = {}) { this.log = log; }
  run() { this.log.write(); }
}
export function main() {
  new Job().run();
  new Job({ log: new Disk() }).run();
}
