// The kubelet port as seqdoc sees it, and the diagrams that the guide asks for.
import fs from "node:fs";
import path from "node:path";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";
import { loadConfig } from "../../src/config/load.js";
import { analyse } from "../../src/engine/analyse.js";
import { mergeViews } from "../../src/flow/options.js";
import { parsePage } from "../../src/pages/parse.js";
import { REPOSITORY } from "../support/project.js";

const PORT = "node_modules/@ngrok/webernetes";
const GUIDE = path.join(REPOSITORY, "content/kubelet");

export const PORT_SOURCE = path.join(REPOSITORY, PORT, "src");

const config = loadConfig(REPOSITORY);

/** Each with its whole view, which is the config's and its own. */
export const guideRegions = fs
  .readdirSync(GUIDE)
  .flatMap((page) => parsePage(page, fs.readFileSync(path.join(GUIDE, page), "utf8")).regions)
  .map(({ symbol, view }) => ({ symbol, view: mergeViews(config.view, view) }));

/** Loads the port alone. The function that it gives traces a symbol, and hides only what its view does. */
export function loadPort() {
  const sources = config.sources.filter(({ root }) => root === PORT);
  const analysis = analyse(new Project(new Sources({ ...config, sources })));
  return (symbol, view = {}) => analysis.flow(symbol, { choice: config.view.choice, ...view }, false).flow;
}
