import fs from "node:fs";
import { CONFIG_FILE } from "../base/package.js";
import { configText, withDefaults, type Config } from "./config.js";
import { configSchema, type Settings } from "./schema.js";
import { readYaml } from "./yaml.js";

export function parseSettings(text: string): Settings {
  return readYaml(text, configSchema, { file: CONFIG_FILE, line: 1 });
}

export function loadConfig(folder: string): Config {
  const root = fs.realpathSync(folder);
  return withDefaults(root, parseSettings(configText(root)));
}
