// Questions about the paths of two graphs: a picture's, and that of a flow or of a run.
import { holds } from "./conditions.mjs";
import { RETURNED } from "./graph.mjs";

/** The edges of a point that these values of the tests leave open. */
function edgesUnder(valueOf) {
  const known = new Map();
  return (point) => {
    if (!known.has(point))
      known.set(
        point,
        point.edges.filter(({ when }) => !when || holds(when, valueOf) !== false),
      );
    return known.get(point);
  };
}

/** A path from `source` that is no path through `picture`, as a list of words. Undefined if there is none. */
export function strayPath(source, picture, valueOf) {
  const edgesOf = edgesUnder(valueOf);
  const numbers = new Map();
  const numberOf = (point) => numbers.get(point) ?? numbers.set(point, numbers.size).get(point);
  const places = new Map();

  /** Where a reader may be, who has come to one of these points and seen no further arrow. */
  function placeOf(points, hasFailed) {
    const reached = new Set(points);
    for (const point of reached) {
      for (const { to, call } of edgesOf(point)) if (!call) reached.add(to);
      if (hasFailed && point.onFailure) reached.add(point.onFailure());
    }
    const bits = [...reached].reduce((sum, point) => sum | (1n << BigInt(numberOf(point))), 0n);
    const key = bits.toString(32);
    return places.get(key) ?? places.set(key, { points: [...reached], bits, after: new Map() }).get(key);
  }

  function follow(place, { call, isFailure = false }) {
    if (!call && !isFailure) return place;
    const key = JSON.stringify([call?.labels, call?.isOptional, isFailure]);
    if (place.after.has(key)) return place.after.get(key);
    const isSame = (edge) => call.labels.includes(edge.call?.labels[0]) && (edge.isFailure ?? false) === isFailure;
    const matched = call ? place.points.flatMap(edgesOf).filter(isSame) : [];
    const unmoved = !call || call.isOptional ? placeOf(place.points, isFailure).points : [];
    const next = placeOf([...matched.map(({ to }) => to), ...unmoved], false);
    return place.after.set(key, next).get(key);
  }

  const met = new Map();
  const pending = [{ point: source, place: placeOf([picture], false), words: [] }];
  for (const { point, place, words } of pending) {
    if (place.points.length === 0) return words;
    if (point.ending && !place.points.includes(point)) return [...words, point.ending];
    for (const edge of edgesOf(point)) {
      if (edge.isAssumed) continue;
      const next = follow(place, edge);
      // A reader who may be at more points than before can follow whatever could be followed then.
      const earlier = met.get(edge.to) ?? [];
      if (earlier.some((bits) => (bits & next.bits) === bits)) continue;
      met.set(edge.to, [...earlier, next.bits]);
      const word = [edge.call?.labels[0], edge.isFailure && (edge.isThrow ? "(throw)" : "(fails)")].filter(Boolean);
      pending.push({ point: edge.to, place: next, words: word.length > 0 ? [...words, word.join(" ")] : words });
    }
  }
  return undefined;
}

/** Whether some path returns with no failure on the way, and makes no call that `isAvoided`. */
export function succeedsWithout(start, isAvoided, valueOf) {
  const edgesOf = edgesUnder(valueOf);
  const reached = new Set([start]);
  for (const point of reached)
    for (const { to, call, isFailure } of edgesOf(point)) if (!isFailure && !(call && isAvoided(call))) reached.add(to);
  return reached.has(RETURNED);
}
