// The project whose pages each doc site shows.
const parties = ["Stock", "Bank", "Ledger", "Courier", "Mailer", "Loyalty", "Warehouse", "Audit"];

/** @param mdx Whether the last page is MDX. */
export const shop = (mdx) => ({
  "seqdoc.yaml": "repository: https://github.com/acme/shop\nsite: false\nview: { detail: all }\n",
  "tsconfig.json": '{ "compilerOptions": { "strict": true, "lib": ["esnext"], "types": [] } }',
  "src/shop.ts": `${parties.map((name) => `class ${name} { static prepare() {} static confirm() {} static undo() {} }`).join("\n")}
export function checkout(template: string) {
  // @seq label render {{ 6 * 7 }} <b>
  // @seq reply done
  Mailer.prepare();
  if (template === "{{ 6 * 7 }}") Stock.undo();
  ${["prepare", "confirm"].flatMap((method) => parties.map((name) => `${name}.${method}();`)).join("\n  ")}
}
export function cancel() {
  Stock.undo();
  Bank.undo();
}
`,
  "docs/index.md": "---\ntitle: Shop\n---\n",
  "docs/plain.md": "---\ntitle: Plain\nmdx: { format: md }\n---\n\n<!-- seqdoc cancel -->\n",
  "docs/start.md": "---\ntitle: Start\n---\n\nThis page has no diagram.\n",
  "docs/checkout.md": `---
title: Checkout
---

It [takes the money](# "code:Bank.confirm").

<!-- seqdoc checkout { steps: open } -->

## After it

Nothing more happens.
`,
  [`docs/cancel.${mdx ? "mdx" : "md"}`]: `---
title: Cancel
---

- In a list:

  ${mdx ? "{/* seqdoc cancel */}" : "<!-- seqdoc cancel -->"}

:::tip

\`\`\`mermaid
sequenceDiagram
  %% seqdoc cancel
  Buyer->>Shop: changes their mind
  Shop->>Stock: undo()
\`\`\`

:::
`,
});
