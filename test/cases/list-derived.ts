// exact
function a() {}
function b() {}
function c() {}
const steps = { z: c, y: a, x: b };
export async function main() {
  for (const s of Object.values(steps)) s();
  for (const [, s] of Object.entries(steps)) s();
  for (const s of new Set([b, a])) s();
  for (const [i, s] of [b, a].entries()) s();
  for (const s of new Map([
    ["k", c],
    ["j", a],
  ]).values())
    s();
  for (const s of [a].concat([b])) s();
}
