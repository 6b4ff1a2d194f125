// exact
import { EventEmitter } from "node:events";
function mail() {}
function audit() {}
class Orders extends EventEmitter {
  constructor() {
    super();
    this.on("paid", () => this.book());
  }
  book() {}
  pay() {
    this.emit("paid");
  }
}
export function main() {
  const o = new Orders();
  o.on("paid", mail);
  o.prependOnceListener("paid", audit);
  o.pay();
}
