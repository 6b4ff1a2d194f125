import { ConfigMaps, KubeadmConfigMap, KubeletConfigMaps, ProxyConfigMap } from "./config-maps.js";
import { NodeObjects } from "./nodes.js";
import { TokenSecrets, type TokenEnvironment } from "./tokens.js";

/** Everything that the hosts of one cluster share. */
export class ClusterApi {
  readonly configMaps = new ConfigMaps();
  readonly kubeadmConfig = new KubeadmConfigMap(this.configMaps);
  readonly proxyConfig = new ProxyConfigMap(this.configMaps);
  readonly kubeletConfig = new KubeletConfigMaps(this.configMaps);
  readonly nodes = new NodeObjects();
  readonly tokens: TokenSecrets;

  constructor(environment: TokenEnvironment) {
    this.tokens = new TokenSecrets(environment);
  }
}
