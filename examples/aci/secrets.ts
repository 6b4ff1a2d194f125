import { InvalidPodError } from "./errors.js";
import type { RegistryCredential } from "./group.js";

export interface StoredSecret {
  namespace: string;
  name: string;
  type: string;
  data: Record<string, string>;
}

type LoginsByServer = Record<string, { username: string; password: string }>;

/** @seq participant secret store */
export class SecretStore {
  constructor(private readonly secrets: StoredSecret[]) {}

  /**
   * @seq label get it from the pod's namespace
   * @seq reply the secret
   */
  lookUp(namespace: string, name: string): StoredSecret | undefined {
    return this.secrets.find((secret) => secret.namespace === namespace && secret.name === name);
  }
}

export function readPullSecret(store: SecretStore, namespace: string, name: string): RegistryCredential[] {
  const secret = store.lookUp(namespace, name);
  if (!secret) throw new InvalidPodError("PullSecretMissing", `There is no secret ${name} in ${namespace}.`);
  return Object.entries(loginsIn(secret)).map(([server, { username, password }]) => ({ server, username, password }));
}

function loginsIn({ name, type, data }: StoredSecret): LoginsByServer {
  if (type === "kubernetes.io/dockercfg") return JSON.parse(data[".dockercfg"] ?? "{}");
  if (type === "kubernetes.io/dockerconfigjson") return JSON.parse(data[".dockerconfigjson"] ?? "{}").auths ?? {};
  throw new InvalidPodError("PullSecretType", `The secret ${name} is of type ${type}, which holds no registry login.`);
}
