import type { Library } from "../model.js";

export const settings: Library = {
  name: "Settings",
  family: "Noise",
  packages: ["dotenv", "dotenv-expand", "config", "convict", "envalid", "env-var", "@nestjs/config", "@t3-oss/*"],
  rows: [{ methods: "*", noise: true }],
};
