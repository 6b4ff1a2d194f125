import type { Root } from "mdast";
import { parseDocument } from "yaml";
import type { Prose } from "./model.js";

/** Other tools keep their own keys here, so only those that the site knows are read. */
export function readFrontMatter({
  children: [first],
}: Root): Pick<Prose, "title" | "order" | "description" | "problems"> {
  if (first?.type !== "yaml") return { problems: [] };
  const document = parseDocument(first.value, { prettyErrors: false });
  const [error] = document.errors;
  if (error) return { problems: [{ line: 1, message: `The front matter is not valid YAML: ${error.message}.` }] };
  const words = (key: string): string | undefined => {
    const value = document.get(key);
    return typeof value === "string" || typeof value === "number" ? String(value) || undefined : undefined;
  };
  const order = Number(words("order") ?? words("sidebar_position"));
  return {
    title: words("title"),
    description: words("description"),
    order: Number.isFinite(order) ? order : undefined,
    problems: [],
  };
}
