import type { Root } from "mdast";
import { parseYaml } from "../../config/yaml.js";
import type { Prose } from "./model.js";

/** Reads the keys that the site uses. Others are ignored, since other tools keep their own keys here. */
export function readFrontMatter({
  children: [first],
}: Root): Pick<Prose, "title" | "order" | "description" | "isDraft" | "problems"> {
  // Match the raw text, so that a draft stays a draft even if its front matter is TOML or is not valid.
  const text = first && /^(yaml|toml)$/.test(first.type) && "value" in first ? first.value : "";
  const isDraft = /^(["']?)draft\1\s*[:=]\s*["']?(true|yes|on)\b/im.test(text);
  if (first?.type !== "yaml") return { isDraft, problems: [] };
  const document = parseYaml(first.value);
  const [error] = document.errors;
  if (error)
    return { isDraft, problems: [{ line: 1, message: `The front matter is not valid YAML: ${error.message}.` }] };
  const words = (key: string): string | undefined => {
    const value = document.get(key);
    return typeof value === "string" || typeof value === "number" ? String(value) || undefined : undefined;
  };
  const order = Number(words("order") ?? words("sidebar_position"));
  return {
    title: words("title"),
    description: words("description"),
    order: Number.isFinite(order) ? order : undefined,
    isDraft: isDraft || document.get("draft") === true,
    problems: [],
  };
}
