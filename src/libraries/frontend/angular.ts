import type { Library } from "../model.js";
import { lookUpRow } from "../noise/containers.js";

export const angular: Library = {
  name: "Angular's injection",
  family: "Front ends",
  packages: ["@angular/core"],
  rows: [lookUpRow("inject", /^$/), lookUpRow("get", /Injector(\(\))?$/)],
};
