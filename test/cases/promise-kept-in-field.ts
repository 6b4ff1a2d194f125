// exact: a promise that is kept in a field and awaited next stands in line, with its `finally`
async function dial(broken: boolean) { if (broken) throw new Error("no"); }
function forget() {}
function query() {}
class Pool {
  dialing?: Promise<void>;
  async ready(broken: boolean) {
    this.dialing = (async () => { await dial(broken); })().finally(() => { forget(); this.dialing = undefined; });
    await this.dialing;
    query();
  }
}
export async function main(broken: boolean) { await new Pool().ready(broken); }
