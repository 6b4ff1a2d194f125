// exact: a default after ?? is used only where the caller gives nothing
function given() {}
function standard() {}
function run(options: { step?: () => void }) { (options.step ?? standard)(); }
export function main() {
  run({ step: given });
  run({});
}
