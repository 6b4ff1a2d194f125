// Unrolls a loop over a known list of functions, or of objects with their own code, into one round for each.
import type { Op } from "../../flow/code.js";
import { block, choice, mapBranches, type Block } from "../../flow/model.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { isFn, unwrap } from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { mayHoldCode } from "../values/data.js";
import type { Certain, Frame, Item, Tracer, Value } from "../values/value.js";

/** The elements of `list`, if drawing a round for each shows more than a loop would. */
export function roundsOver(tracer: Tracer, list: ts.Expression, frame: Frame): readonly Item[] | undefined {
  // Most loops are over plain data, and checking the type is far quicker than tracing the values.
  if (!mayHoldCode(tracer.project, list) && !isGivenEmpty(tracer.certain(list, frame))) return undefined;
  const lists = tracer.nearValues(list, frame);
  if (!lists.some(({ kind }) => kind === "collection")) return undefined;
  const items = tracer.sequence(lists, { node: unwrap(list), frame });
  if (!items || items.length === 0) return items;
  const values = items.map((item) => item.values());
  if (values.flat().every(({ kind }) => kind === "closure")) return items;
  const codes = values.map((each) => each.map((value) => codeOf(tracer, value)).join(""));
  return new Set(codes).size > 1 && codes.every(Boolean) ? items : undefined;
}

/** Whether a list is empty and stays so, as rest arguments may be. A `[]` or a `new` list may be filled later. */
function isGivenEmpty(list: Certain | undefined): boolean {
  return (
    list?.kind === "collection" &&
    !ts.isArrayLiteralExpression(list.node) &&
    !ts.isNewExpression(list.node) &&
    list.initial().length === 0
  );
}

/** A key that is equal for two values that run the same code, and empty for data. */
function codeOf(tracer: Tracer, value: Value): string {
  const functions = (items: readonly Item[]): string =>
    items
      .flatMap((item) => item.values())
      .map((each) => (each.kind === "closure" ? `${idOf(each.node)} ` : ""))
      .join("");
  if (value.kind === "closure" || value.kind === "class") return `${idOf(value.node)} `;
  if (value.kind === "instance") return `${idOf(value.of.node)} `;
  return value.kind === "object"
    ? functions(tracer.properties(value))
    : value.kind === "collection"
      ? functions(tracer.items(value))
      : "";
}

/** The ops of one round. The round is optional if its element was added under a condition. */
export function roundFor(item: Item, ops: Op[]): Op[] {
  const name = item.node && !isFn(unwrap(item.node)) ? print(item.node) : "it";
  return item.isOptional ? [choice(`${name} was added`, ops)] : ops;
}

/** Replaces a loop with its rounds. `break` leaves them all, and `continue` leaves one. */
export function unrolled({ id, branches }: Block<unknown>, rounds: Op[][]): Op[] {
  const next = `${id}n`;
  const redirect = (ops: Op[]): Op[] =>
    ops.map((op) => {
      if ("branches" in op) return mapBranches(op, redirect);
      return op.kind === "exit" && op.how === "continue" && op.target === id
        ? { ...op, how: "break", target: next, written: "continue" }
        : op;
    });
  return [
    block(
      "scope",
      branches[0]!.label,
      rounds.map((ops) => block("scope", "", redirect(ops), next)),
      id,
    ),
  ];
}
