// exact: a case's test runs only if those above it failed
function isSmall(answer: boolean) { return answer; }
function isMedium(answer: boolean) { return answer; }
function letter() {}
function parcel() {}
function pallet() {}
export function main(small: boolean, medium: boolean) {
  switch (true) {
    case isSmall(small): return letter();
    case isMedium(medium): return parcel();
    default: return pallet();
  }
}
