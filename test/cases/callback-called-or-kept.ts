// a callback that runs at once if it can, and otherwise later
function greet() {}
const waiting: (() => void)[] = [];
function whenReady(ready: boolean, callback: () => void) {
  if (ready) callback();
  else waiting.push(callback);
}
setTimeout(() => waiting.forEach((callback) => callback()), 1);
export function main(ready: boolean) { whenReady(ready, () => greet()); }
