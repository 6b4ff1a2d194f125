// two emitters of one class keep their own listeners
class Bus {
  private listeners: Record<string, (() => void)[]> = {};
  on(event: string, listener: () => void) { (this.listeners[event] ??= []).push(listener); }
  emit(event: string) { for (const listener of this.listeners[event] ?? []) listener(); }
}
function ship() {}
function refund() {}
function audit() {}
const orders = new Bus();
const admin = new Bus();
orders.on("paid", ship);
orders.on("cancelled", refund);
admin.on("paid", audit);
export function main() { orders.emit("paid"); }
