function on() {}
function off() {}
function test(options: { flag?: boolean }) { if (options.flag) on(); else off(); }
function enable(options: { flag?: boolean }) { options.flag = true; }
function copy(options: Record<string, boolean>, key: string) { options[key] = true; }
function flip(flag: boolean) { flag = !flag; if (flag) on(); else off(); }
function count(list: number[]) { if (list.length > 1) on(); else off(); }
class Switch {
  private isOn = false;
  toggle() { this.isOn = true; }
  show() { if (this.isOn) on(); else off(); }
}
export function main(a: boolean) {
  let late = false;
  if (a) late = true;
  if (late) on();
  const written = { flag: false };
  enable(written);
  test(written);
  const computed = { flag: false };
  copy(computed, "flag");
  test(computed);
  const assigned = {};
  Object.assign(assigned, { flag: a });
  test(assigned);
  const nested = { inner: { flag: false } };
  nested.inner.flag = a;
  test(nested.inner);
  const deleted: { flag?: boolean } = { flag: true };
  delete deleted.flag;
  test(deleted);
  const listed = { flag: false };
  for (const each of [listed]) each.flag = true;
  test(listed);
  const numbers = [1];
  if (a) numbers.push(2);
  count(numbers);
  flip(false);
  const toggled = new Switch();
  toggled.toggle();
  toggled.show();
}
