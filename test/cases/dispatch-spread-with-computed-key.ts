// A key that is worked out may be another, so its object does not hide an earlier property.
function load() {}
function store() {}
const table = (name: string) => ({ [name.toLowerCase()]: store });
export function main(flag: boolean) {
  const driver = { read: load, ...table(flag ? "READ" : "WRITE") };
  driver.read();
}
