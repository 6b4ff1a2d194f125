// Lists the links that the map is made from: what each part of the application calls, and what starts it.
import type { SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import { CLIENT } from "../flow/model.js";
import type { FootprintEffect } from "../graph/model.js";
import type { NamedEntry } from "./entries.js";
import type { Scope } from "./scope.js";
import { USE_OF, type Use } from "./subjects.js";

/** The entries of one application that are started in one way. */
export interface Part {
  name: string;
  app?: string;
  role: string;
}

export interface Link {
  part: Part;
  verb: Use | "is started by" | "calls";
  /** A system, an actor, or for `calls`, another part. */
  other: string | Part;
  /** The job or the event, if the system is a channel. */
  subject?: string;
  entry: NamedEntry;
  site: SourceLocation;
}

export function partOf({ kind, actor, app }: NamedEntry): Part {
  const jobs = actor === "scheduler" ? "scheduled jobs" : "worker";
  const role = kind === "route" ? "server" : kind === "job" ? jobs : `${kind}s`;
  return { name: app ? `${app} ${role}` : role, app, role };
}

export function linksOf(entries: NamedEntry[], { channels, receivedBy }: Scope): Link[] {
  const shown = new Set(entries.map((entry) => partOf(entry).name));
  return entries.flatMap((entry) => {
    const link = { part: partOf(entry), entry, site: entry.site };
    const about = ({ system, subject, action }: FootprintEffect): Pick<Link, "other" | "subject"> => ({
      other: oneLine(system),
      subject: channels.has(oneLine(system)) && action !== "read" && subject ? oneLine(subject) : undefined,
    });
    const received = entry.kind === "route" ? [] : receivedBy(entry);
    const actor = entry.actor ?? (entry.kind === "route" ? CLIENT : undefined);
    const requests = entry.sent.filter(({ receiver }) => receiver.kind === "route" && shown.has(partOf(receiver).name));
    return [
      ...received.map(({ effect }): Link => ({ ...link, verb: "receives", ...about(effect) })),
      ...(actor && received.length === 0 ? [{ ...link, verb: "is started by" as const, other: oneLine(actor) }] : []),
      ...requests.map(({ receiver, effect }): Link => ({
        ...link,
        verb: "calls",
        other: partOf(receiver),
        site: effect.site,
      })),
      ...entry.footprint.effects
        .filter((effect) => !requests.some((request) => request.effect === effect))
        .map((effect): Link => {
          const verb = USE_OF[effect.action];
          return {
            ...link,
            verb,
            ...about(effect),
            ...(verb !== "sends" && { subject: undefined }),
            site: effect.site,
          };
        }),
    ];
  });
}
