// The project that the site's tests build.
import fs from "node:fs";
import path from "node:path";
import { TSCONFIG } from "../support/project.js";

export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

export const SHOP = {
  "tsconfig.json": TSCONFIG,
  "seqdoc.yaml": "title: Shop\n",
  "src/shop.ts": `export class Stock {
  reserve() {}
  release() {}
}
export class Bank {
  chargeCard() {}
}
export function checkout(stock: Stock, bank: Bank, isPaid: boolean) {
  stock.reserve(); // unpublished remark
  if (!isPaid) bank.chargeCard();
  stock.release();
}
export function cancel(stock: Stock) {
  stock.release();
}
`,
  "README.md": `# Welcome

Read about [paying](docs/checkout.md#the-flow). ![A dot](docs/dot.png)

> [!WARNING]
> Mind the ledger.[^1]

| Word | Meaning |
| ---- | ------- |
| till | A drawer |

- [x] Counted

\`\`\`ts
const total = add(1, "two"); // sums
\`\`\`

\`\`\`mermaid
sequenceDiagram
  Buyer->>Till: by hand
\`\`\`

[^1]: It is old.
`,
  "docs/dot.png": PIXEL,
  "docs/checkout.md": `---
order: 1
---
# Checkout

It [takes the money](# "code:checkout > chargeCard").

## The flow

<!-- seqdoc checkout { steps: open } -->

## Refunds

Nobody gets a marmalade voucher.
`,
  "docs/cancel.md": "# Cancel\n\n<!-- seqdoc cancel -->\n",
};

/** The content of each file under `folder`, by path. */
export function filesIn(project, folder = "site") {
  const top = path.join(project.root, folder);
  const names = fs.readdirSync(top, { recursive: true }).filter((name) => fs.statSync(path.join(top, name)).isFile());
  return Object.fromEntries(
    names.map((name) => [name.replaceAll(path.sep, "/"), fs.readFileSync(path.join(top, name), "utf8")]),
  );
}
