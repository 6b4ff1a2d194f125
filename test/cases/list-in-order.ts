// exact
type Step = (text: string) => string;
function trim(text: string) { return text; }
function lower(text: string) { return text; }
function clip(text: string) { return text; }
function pipe(...steps: Step[]) { return (text: string) => steps.reduce((done, step) => step(done), text); }
function compose(...steps: Step[]) { return (text: string) => steps.reduceRight((done, step) => step(done), text); }
class Chain {
  steps: Step[] = [];
  use(step: Step) { this.steps.push(step); return this; }
  run() { for (const step of this.steps) step(""); }
  count() { for (let i = 0; i < this.steps.length; i++) this.steps[i]!(""); }
}
class Zip { pack() {} }
class Tar { pack() {} }
const STAGES = [{ name: "b", run: lower }, { name: "a", run: clip }];
export function main(more: boolean) {
  pipe(trim, lower)("");
  compose(trim, lower, clip)("");
  new Chain().use(trim).use(clip).use(trim).count();
  const chain = new Chain().use(trim);
  if (more) chain.steps.push(lower);
  chain.use(clip).run();
  [new Zip(), new Tar()].forEach((each) => each.pack());
  for (const { name, run } of STAGES) { if (name === "b") continue; run(name); }
}
