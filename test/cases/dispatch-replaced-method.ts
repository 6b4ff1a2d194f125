// exact
function send() {}
function ring() {}
function refund() {}
function audit() {}
class Client { send() {} }
class Till { open() { (this as any).ring(); } }
class SmallTill extends Till {}
Object.assign(Till.prototype, { ring() { ring(); } });
Object.defineProperty(Till.prototype, "refund", { value() { refund(); } });
class Store { save() {} }
export function main() {
  const client = new Client();
  Object.assign(client, { send });
  client.send();
  const till: any = new SmallTill();
  till.open();
  till.refund();
  const store = new Proxy(new Store(), {
    get(target, key) { audit(); return key === "save" ? refund : Reflect.get(target, key); },
  });
  store.save();
}
