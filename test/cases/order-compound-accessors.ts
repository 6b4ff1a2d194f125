// exact: a compound assignment reads, works out its value, then writes; a pattern reads
function bonus() { return 1; }
class Score {
  #points = 0;
  get points() { return this.#points; }
  set points(value: number) { this.#points = value; }
}
export function main() {
  const score = new Score();
  score.points += bonus();
  score.points++;
  const { points } = score;
  return points;
}
