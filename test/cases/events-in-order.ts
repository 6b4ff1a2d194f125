// exact
import { EventEmitter } from "node:events";
function a() {}
function b() {}
function c() {}
function late() {}
function other() {}
class Paid extends Event { constructor() { super("paid"); } }
export function main() {
  const bus = new EventEmitter();
  bus.once("x", a).on("x", b);
  bus.prependListener("x", c);
  bus.emit("x");
  bus.on("x", late);
  bus.emit("x");
  const target = new EventTarget();
  target.addEventListener("paid", b, { once: true });
  target.addEventListener("paid", a);
  target.addEventListener("sent", other);
  target.dispatchEvent(new Event("paid"));
  target.dispatchEvent(new Paid());
  target.dispatchEvent(new CustomEvent("sent"));
}
