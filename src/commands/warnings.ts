import { uniqueBy } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import type { UnresolvedImport } from "../flow/code.js";

/** One warning for each missing module that a diagram calls. */
export function importWarnings(imports: UnresolvedImport[]): string[] {
  return uniqueBy(imports, ({ specifier, site }) => `${site.file} ${specifier}`).map(
    ({ specifier, site, advice }) =>
      `${site.file}:${site.line}: The import of "${specifier}" does not resolve, so its calls are unknown. ${advice}`,
  );
}

/** Warnings for a flow that a limit cut short. */
export function limitWarnings(
  symbol: string,
  { hitLimit, isTruncated, isOvergrown }: { hitLimit: boolean; isTruncated?: boolean; isOvergrown?: boolean },
): string[] {
  const advice = "Narrow it with `depth`, `detail`, `hide` or `to`.";
  return [
    ...(hitLimit
      ? [
          `\`${symbol}\` passes the limit of ${LIMITS.steps.toLocaleString("en")} steps or ${LIMITS.callDepth} levels, so the rest is folded. ${advice}`,
        ]
      : []),
    ...(isTruncated ? [`The diagram of \`${symbol}\` is too long for Mermaid, so its end is folded. ${advice}`] : []),
    ...(isOvergrown
      ? [`The story of \`${symbol}\` has grown to twice its budget. Run \`seqdoc build --refit\` to choose it afresh.`]
      : []),
  ];
}
