// exact
// @ts-nocheck
import { inherits } from "node:util";
function hello() {}
function done() {}
function speak() {}
function finish() {}
const base = { greet() { this.word(); }, word() {} };
function Task(cb) { this.cb = cb; }
Task.prototype.run = function () { this.step(); this.cb(); };
function Job(cb) { Task.call(this, cb); }
inherits(Job, Task);
Job.prototype.step = function () { speak(); };
function Chore(cb) { Task.call(this, cb); }
Chore.prototype = Object.create(Task.prototype);
Chore.prototype.step = hello;
class Socket { close() {} }
export async function main() {
  const heir = Object.create(base);
  heir.word = hello;
  heir.greet();
  new Job(done).run();
  new Chore(finish).run();
  const socket = await new Promise((resolve) => resolve(new Socket()));
  socket.close();
}
