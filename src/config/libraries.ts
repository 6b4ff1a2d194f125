// The schema of the models that users write under `libraries`. It uses the same terms as the built-in rows.
import * as z from "zod";
import { isPath, pathPattern } from "../base/library-names.js";
import { list, text, words } from "./view.js";

const PACKAGE = /^(@[\w.-]+\/)?([\w.-]+\*?|\*)$|^[a-z]+:[\w-]+$/;
const NAME = /^([\p{ID_Start}$_][\p{ID_Continue}$]*|\(\)|\*)$/u;
const PLACE = /^\d+(\.[^\s.]+)*$/;
const PLACE_WANTED = "expected the position of an argument, such as 0, or a property of one, such as 0.account";

function isPattern(on: string): boolean {
  try {
    return Boolean(pathPattern(on));
  } catch {
    return false;
  }
}

const place = z
  .union([z.number(), z.string()], PLACE_WANTED)
  .transform(String)
  .refine((written) => PLACE.test(written), PLACE_WANTED);
const places = z.union([z.array(place), place.transform((one) => [one])], PLACE_WANTED);
const flag = z.boolean();

const rowShape = z.strictObject({
  methods: list
    .transform((names) => names.flatMap((name) => name.split(/[\s,]+/)).filter(Boolean))
    .refine(
      (names) => names.length > 0 && names.every((name) => NAME.test(name)),
      "expected names with spaces between them. What stands before a method's name belongs in `on`",
    )
    .describe("Names of methods or functions. `()` is a call of the package itself, and `*` is any call."),
  ...z
    .object({
      on: text
        .refine(isPattern, "expected names such as billing.invoices, or a regular expression")
        .describe("What the method is called on: the last names of its path, or a regular expression for that."),
      effect: z.enum(["read", "write", "send", "unknown"]).describe("How the call reaches the system."),
      change: z.enum(["create", "update", "delete"]).describe("What a write does, if its name does not say."),
      verb: z.enum(["read", "write", "send"]).describe("What a query will do, once a call that `executes` sends it."),
      executes: flag.describe("It sends the query that earlier calls have built."),
      isSync: flag.describe("The effect is over when the call returns."),
      subject: z
        .union([places, z.strictObject({ text: words })], PLACE_WANTED)
        .describe("What it is about: 0 for the first argument, 0.account for a property, or a fixed { text }."),
      label: words.describe("The word before the subject. Default: the method's name."),
      system: words.describe("The lifeline of this row's effects."),
      entry: z
        .enum(["route", "job", "listener", "command", "handler"])
        .describe("It is a call or a decorator that registers an entry of this kind."),
      handler: place.describe("Where the entry's function is. Default: the last function, or the decorated method."),
      method: text.describe("A route's HTTP method, or the method that is called of a decorated class."),
      guard: flag.describe("It is there to stop the entry, by throwing or by refusing the request."),
      throws: flag.describe("It never returns."),
      noise: flag.describe("Nobody would draw it."),
      callback: z.enum(["now", "each", "later", "never"]).describe("When it runs a function that it is given."),
      returns: place.describe("The argument that it gives back."),
    })
    .partial().shape,
});

type RowData = z.output<typeof rowShape>;

const KINDS = ["effect", "verb", "executes", "entry", "guard", "noise"] as const;

/** The first inconsistency in a row whose keys are each valid. */
function faultIn(row: RowData): { key: keyof RowData; message: string } | undefined {
  const [kind, other] = KINDS.filter((key) => row[key]);
  if (other) return { key: other, message: `a row cannot have both \`${kind}\` and \`${other}\`` };
  if (!kind && !(row.callback ?? row.returns ?? row.throws ?? row.subject ?? row.label))
    return { key: "methods", message: "the row says nothing of them. Add `effect`, `entry`, `guard` or `noise`" };
  if (row.change && (row.effect ?? row.verb) !== "write") return { key: "change", message: "it needs `effect: write`" };
  const forEntry = (["handler", "method"] as const).find((key) => row[key] !== undefined);
  if (forEntry && !row.entry) return { key: forEntry, message: "it needs `entry`" };
  if (row.entry && row.methods.some((name) => name === "*" || name === "()"))
    return { key: "methods", message: "an entry is searched for by name, so name the methods" };
  return undefined;
}

const rowSchema = rowShape.superRefine((row, context) => {
  const fault = faultIn(row);
  if (fault) context.addIssue({ code: "custom", message: fault.message, path: [fault.key] });
});

export const librarySchema = z.strictObject({
  name: words.optional().describe("What to call the model."),
  packages: list
    .refine((items) => items.length > 0, "expected a package or a path")
    .refine(
      (items) => items.every((item) => (isPath(item) ? !/^([/\\]|\w:|[./]+$)/.test(item) : PACKAGE.test(item))),
      "expected the name of a package without a subpath, or a path from the project's folder",
    )
    .transform((items) => items.map((item) => item.replaceAll("\\", "/")))
    .describe("Names of packages, which may end in *, or paths in the project."),
  system: words.optional().describe("The lifeline of its effects. Default: the package's name."),
  rows: z.array(rowSchema).describe("The first that fits a call counts."),
});
