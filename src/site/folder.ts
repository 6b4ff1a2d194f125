import type { Config } from "../config/load.js";

export function claimSiteFolder(_config: Config): void {}
