// Renders a diagram as HTML, for the site and for the doc-site plugins.
import { htmlEscape } from "escape-goat";
import type { View } from "../config/view.js";
import { withReplySites, type Drawing, type Message } from "../diagram/drawing.js";
import type { Templates } from "./templates.js";

/** An arrow with a number and an address. Its `from` and `to` are the labels of its lifelines. */
export interface Step extends Pick<Message, "label" | "from" | "to" | "mark" | "callee" | "site" | "declaration"> {
  id: string;
  number: number;
  /** Whether its inside is drawn. */
  isOpen?: boolean;
  /** The guards, writes and sends that it folds. */
  names?: string;
}

/** A link that the panel offers for a step, with a keyboard shortcut. */
export interface Offer {
  words: string;
  href: string;
  /** Its keys, with spaces between them. The first is shown. */
  key: string;
  /** Whether it leads to the same flow, drawn another way. */
  isInPlace?: boolean;
}

export interface FigureFlow {
  entry: string;
  /** The attributes of an `a` element, like the other links here. */
  link?: string;
  steps: (Step & { link: string; declarationLink?: string; offers?: Offer[] })[];
  /** The guards, writes and sends that no step folds. */
  notDrawn?: string;
  list: NonNullable<View["steps"]>;
}

export function stepsOf(drawing: Drawing, figureId: string): Step[] {
  const lifelines = new Map(drawing.participants.map(({ id, label }) => [id, label]));
  const labelOf = (id: string): string => lifelines.get(id) ?? id;
  const arrows = withReplySites(drawing).map((each) => ({ ...each, from: labelOf(each.from), to: labelOf(each.to) }));
  return numbered(arrows, figureId);
}

export function numbered(arrows: Omit<Step, "id" | "number">[], figureId: string): Step[] {
  // The id of a symbol's second flow ends in `-1`, so `-step-` keeps the steps' ids distinct from it.
  return arrows.map((arrow, index) => ({ ...arrow, id: `${figureId}-step-${index + 1}`, number: index + 1 }));
}

/** @param flow Absent for a diagram that is only a picture. */
export function figureHtml(templates: Templates, id: string, svg: string, flow?: FigureFlow): string {
  return templates.fill("figure", {
    id,
    width: widthOf(svg),
    svg: flow ? withLinks(svg, flow) : svg.replace("<svg ", '<svg aria-label="Sequence diagram" '),
    flow,
  });
}

/** Makes each arrow a link. Mermaid writes the messages in order, each as one group with no other inside. */
function withLinks(svg: string, { entry, steps }: FigureFlow): string {
  let next = 0;
  return svg
    .replace('role="img"', () => htmlEscape`role="group" aria-label="Sequence diagram of ${entry}"`)
    .replace(/ data-(id|ast)="[^"]*"(?=[^<>]*>)/g, "")
    .replace(/<g class="message".*?<\/g>/gs, (group) => {
      const step = steps[next++];
      if (!step) return group;
      const { id, number, label, from, to, mark, link } = step;
      const name = `${number}. ${label}, from ${from} to ${to}`;
      const opening = htmlEscape`<a class="step${mark === "folded" ? " folded" : ""}" id="${id}" aria-label="${name}"`;
      return `${opening}${link}>${group}</a>`;
    });
}

export function widthOf(svg: string): number {
  return Math.ceil(Number(/viewBox="\S+ \S+ (\S+)/.exec(svg)![1]));
}
