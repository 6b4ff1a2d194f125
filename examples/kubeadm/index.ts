export { ClusterApi } from "./cluster-api.js";
export { CONFIG_FILE, FLAGS_FILE } from "./host-kubelet.js";
export { Kubeadm } from "./kubeadm.js";
