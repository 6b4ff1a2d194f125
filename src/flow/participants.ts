import { groupBy, remember } from "../base/collections.js";
import type { Lifeline, Target } from "./code.js";
import { ACTOR_ID, allCalls, lifelinesUsed, type Participant, type Step } from "./model.js";
import type { Options } from "./options.js";

/** The lifeline of everything that a framework runs around the entry. */
export const AROUND: Lifeline = { id: "around", label: "guards", kind: "named" };

/** The lifelines of one flow, merged, named and ordered as its view asks. */
export class Participants {
  readonly #lifelines = new Map<string, Lifeline>();
  /** The lifeline that each name in a note or an option may mean. */
  readonly #byName = new Map<string, string>();
  readonly #systems = new Set<string>();
  #actorSystem: string | undefined;
  readonly #listed: { label: string; of: string[] }[];

  constructor(private readonly options: Options) {
    this.#listed = (options.view.participants ?? []).map((entry) =>
      typeof entry === "string" ? { label: entry, of: [entry] } : { label: entry.label, of: entry.of ?? [entry.label] },
    );
  }

  /** The id of the lifeline that runs `target`. */
  idFor(target: Target): string {
    const system = target.effect?.system ?? (target.lifeline.kind === "package" ? target.lifeline.label : undefined);
    if (system !== undefined && system === this.#actorSystem) return ACTOR_ID;
    const lifeline = this.#listedFor(target) ?? target.lifeline;
    this.#lifelines.set(lifeline.id, lifeline);
    if (target.effect) this.#systems.add(lifeline.id);
    for (const name of [lifeline.label, target.lifeline.label, target.owners[0]]) {
      if (name) remember(this.#byName, name, () => lifeline.id);
    }
    return lifeline.id;
  }

  #listedFor(target: Target): Lifeline | undefined {
    const tests = [(key: string) => key === target.lifeline.label, (key: string) => this.options.covers(key, target)];
    for (const matches of tests) {
      const entry = this.#listed.find(({ of }) => of.some(matches));
      if (!entry) continue;
      for (const key of entry.of.filter(matches)) this.options.use("participants", key);
      return namedLifeline(entry.label);
    }
    return undefined;
  }

  /** @param system Effects on this system go to the actor, as a route's response does. */
  addActor(label: string, system?: string): void {
    this.#actorSystem = system;
    this.#lifelines.set(ACTOR_ID, { id: ACTOR_ID, label, kind: "named" });
    this.#byName.set(label, ACTOR_ID);
    this.options.use("participants", label);
  }

  /** The id for a name in a note. A name that no call has reached gets a lifeline of its own. */
  idNamed(name: string): string {
    const lifeline = namedLifeline(name);
    const id = this.#byName.get(name) ?? lifeline.id;
    remember(this.#lifelines, id, () => lifeline);
    this.options.use("participants", name);
    return id;
  }

  /**
   * Orders the lifelines: the actor, those that the view lists, then the rest by first message. Notes do not affect it.
   */
  inOrder(owner: string, steps: Step[]): Participant[] {
    const shown = new Set([...(this.#lifelines.has(ACTOR_ID) ? [ACTOR_ID] : []), owner, ...lifelinesUsed(steps)]);
    const listed = this.#listed.map(({ label }) => namedLifeline(label).id);
    // A named lifeline that sends calls but receives none is a person, such as a user who clicks.
    const calls = allCalls(steps);
    const called = new Set([owner, ACTOR_ID, ...calls.map(({ to }) => to)]);
    const people = calls
      .filter(({ from, via }) => !called.has(from) && !via && from.startsWith("@"))
      .map(({ from }) => from);
    const first = [ACTOR_ID, ...people, ...(listed.includes(owner) ? [] : [owner])];
    const lifelines = [...new Set([...first, ...listed, ...shown])]
      .filter((id) => shown.has(id))
      .map((id) => this.#lifelines.get(id)!);
    const names = [(each: Lifeline) => each.label, (each: Lifeline) => each.longLabel ?? each.label];
    const uses = names.map((nameOf) => groupBy(lifelines, nameOf));
    return lifelines.map((each) => {
      const distinct = names.map((nameOf) => nameOf(each)).find((name, index) => uses[index]!.get(name)!.length === 1);
      return {
        id: each.id,
        label: distinct ?? (each.longLabel ? each.id : each.label),
        ...(this.#systems.has(each.id) && { role: "system" as const }),
        ...(people.includes(each.id) && { role: "actor" as const }),
        ...(each.id === AROUND.id && { role: "around" as const }),
      };
    });
  }
}

export function namedLifeline(label: string): Lifeline {
  return { id: `@${label}`, label, kind: "named" };
}
