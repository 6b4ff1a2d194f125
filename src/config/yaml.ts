import { closest } from "fastest-levenshtein";
import { isMap, isNode, isScalar, parseDocument, visit, type Document } from "yaml";
import * as z from "zod";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { lineAt } from "../base/files.js";
import { withPlainSpaces } from "../base/words.js";

const QUOTE_IT = " Put quotes around the value.";

/** Parses YAML leniently. A lone CR ends a line, and a no-break space acts as a space outside values. */
export function parseYaml(written: string): Document {
  const text = written.replace(/\r(?!\n)/g, "\n");
  const parse = (source: string): Document =>
    parseDocument(source, { prettyErrors: false, merge: true, logLevel: "error" });
  const plain = withPlainSpaces(text);
  const document = parse(plain);
  visit(document, {
    Scalar(_key, scalar) {
      const [start, end] = scalar.range!;
      if (typeof scalar.value !== "string") return;
      const at = plain.slice(start, end).indexOf(scalar.value);
      if (at >= 0) scalar.value = text.slice(start + at, start + at + scalar.value.length);
    },
  });
  // If that fails, retry with the original spaces. `title: Shop: the tour` parses only with a no-break space in it.
  const readings = document.errors.length > 0 ? [parse(text)] : [];
  return readings.find(({ errors }) => errors.length === 0) ?? document;
}

/** Parses YAML that begins at `start`, and validates it against `schema`. It throws the first error with its line. */
export function readYaml<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  start: SourceLocation,
): z.output<Schema> {
  const document = parseYaml(text);
  const errorAt = (offset: number, reason: string): SeqdocError =>
    new SeqdocError(reason, { file: start.file, line: start.line + lineAt(text, offset) - 1 });

  const [syntaxError] = [...document.errors, ...document.warnings];
  if (syntaxError) {
    const [at] = syntaxError.pos;
    const needsQuotes = /^[*@`!]/.test(text.slice(at)) || /^\S[{[]/.test(text.slice(at - 1));
    throw errorAt(at, `This is not valid YAML: ${syntaxError.message}.${needsQuotes ? QUOTE_IT : ""}`);
  }
  visit(document, {
    Alias(_key, alias) {
      if (!alias.resolve(document))
        throw errorAt(alias.range![0], `This is not valid YAML: \`*${alias.source}\` names no anchor.${QUOTE_IT}`);
    },
    // YAML reads `b` in `{ key: a, b }`, and all of `{key:a}`, as a key with no value, which would be silently ignored.
    Pair(_key, { key, value }) {
      if (value !== null || !isScalar(key)) return;
      const advice = key.source!.includes(":")
        ? "Put a space after the colon."
        : "Write a list as `[a, b]`, and put quotes around words with a comma.";
      throw errorAt(key.range![0], `\`${key.source}\` is read as a key with no value. ${advice}`);
    },
  });
  let data: unknown;
  try {
    data = document.toJS({ reviver: (_key, value) => value ?? undefined });
  } catch (error) {
    throw errorAt(0, `This is not valid YAML: ${(error as Error).message}.`);
  }
  return validate(data ?? {}, schema, (reason, keys) => errorAt(offsetOf(document, keys), reason));
}

export function validate<Schema extends z.ZodType>(
  data: unknown,
  schema: Schema,
  toError: (reason: string, keys: PropertyKey[]) => Error = (reason) => new SeqdocError(reason),
): z.output<Schema> {
  const result = schema.safeParse(data, { error: describeIssue, jitless: true, reportInput: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  // Report an unknown key first, since a misspelling also causes a missing key.
  const issue = mostSpecific(issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!);
  if (issue.code === "unrecognized_keys") throw toError(issue.message, [...issue.path, issue.keys[0]!]);
  if (issue.code === "invalid_type" && issue.input === undefined && issue.path.length > 0)
    throw toError(`\`${issue.path.join(".")}\` is missing.`, issue.path);
  const subject = issue.path.length > 0 ? `Bad value for \`${issue.path.join(".")}\`` : "Expected `key: value` pairs";
  throw toError(`${subject}: ${issue.message.replace(/^Invalid \w+: /, "")}.`, issue.path);
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
  const key = issue.keys[0]!;
  return `Unknown key \`${key}\`. Did you mean \`${closest(key, Object.keys(issue.inst.shape))}\`?`;
}

/** Among a union's errors, picks the one for the form that the value came nearest to. */
function mostSpecific(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== "invalid_union") return issue;
  const complaints = issue.errors.flat();
  const inner = complaints.find(({ code, path }) => code !== "invalid_type" || path.length > 0) ?? complaints[0];
  return inner ? mostSpecific({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

function offsetOf(document: Document, keys: PropertyKey[]): number {
  const parent = document.getIn(keys.slice(0, -1), true);
  const pair = isMap(parent) ? parent.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1)) : undefined;
  const node = pair?.key ?? document.getIn(keys, true);
  // A missing key is reported at its parent.
  return isNode(node) ? (node.range?.[0] ?? 0) : keys.length > 0 ? offsetOf(document, keys.slice(0, -1)) : 0;
}
