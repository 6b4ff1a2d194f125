export { AciClient } from "./client.js";
export { AciProvider } from "./provider.js";
export { SecretStore } from "./secrets.js";
