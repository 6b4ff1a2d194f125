import { describe, expect, test } from "vitest";
import { loadExample } from "./support.js";

const { ClusterApi, Kubeadm, CONFIG_FILE, FLAGS_FILE, run } = loadExample("kubeadm/index.ts");

const HOUR = 60 * 60 * 1000;
const TOKEN = "abcdef.0123456789abcdef";
const SOCKET = "/var/run/dockershim.sock";
const CRI_SOCKET = "kubeadm.alpha.kubernetes.io/cri-socket";
const FLOWS = {
  init: "kubeadm-init",
  join: "kubeadm-join",
  reset: "kubeadm-reset",
  upgradeApply: "kubeadm-upgrade-apply",
  upgradeNode: "kubeadm-upgrade-node",
};

const documents = ({ init, cluster, ...components } = {}) => ({
  init: { localAPIEndpoint: { advertiseAddress: "10.0.0.1" }, ...init },
  cluster: { kubernetesVersion: "v1.13.0", ...cluster },
  ...components,
});
const joining = (more, token = TOKEN) => ({ discovery: { bootstrapToken: { token } }, ...more });

function emptyCluster() {
  const clock = { time: 0 };
  const api = new ClusterApi({ now: () => clock.time, generateToken: () => TOKEN });
  const [cp1, cp2, w1] = ["cp1", "cp2", "w1"].map((name) => new Kubeadm(name, api));
  const stored = (name, key) => JSON.parse(api.configMaps.data.get(name)[key]);
  const controlPlane = () => Object.keys(stored("kubeadm-config", "ClusterStatus").apiEndpoints);
  return { clock, api, cp1, cp2, w1, stored, controlPlane };
}

async function command(host, name, input) {
  const { result, error } = await run(FLOWS[name], () => host[name](input));
  if (error) throw error;
  return result;
}

async function runningCluster(given) {
  const cluster = emptyCluster();
  await command(cluster.cp1, "init", documents(given));
  await command(cluster.w1, "join", joining());
  return cluster;
}

const configOf = (host) => JSON.parse(host.kubelet.files.get(CONFIG_FILE));

test("a cluster is set up, joined, upgraded and taken apart", async () => {
  const { api, cp1, cp2, w1, stored, controlPlane } = await runningCluster({ kubelet: { maxPods: 50 } });
  await command(cp2, "join", joining({ controlPlane: { localAPIEndpoint: { advertiseAddress: "10.0.0.2" } } }));
  expect(controlPlane()).toEqual(["cp1", "cp2"]);

  await command(cp1, "upgradeApply", { kubernetesVersion: "v1.14.0" });
  expect(stored("kubelet-config-1.13", "kubelet").maxPods).toBe(50);
  expect(stored("kubelet-config-1.14", "kubelet").maxPods).toBe(50);

  api.configMaps.writeJson("kubelet-config-1.14", "kubelet", { ...configOf(cp1), maxPods: 60 });
  await command(w1, "upgradeNode", "v1.14.0");
  expect(configOf(w1).maxPods).toBe(60);
  expect(w1.kubelet.starts).toBe(1);

  await command(w1, "reset");
  expect(controlPlane()).toEqual(["cp1", "cp2"]);
  await command(cp2, "reset");
  expect(controlPlane()).toEqual(["cp1"]);
});

test("init stores the defaults, and keeps the token out of the ConfigMaps", async () => {
  const { api, cp1, stored } = emptyCluster();
  expect(await command(cp1, "init", documents())).toEqual([TOKEN]);
  expect(stored("kubeadm-config", "ClusterConfiguration")).toEqual({
    clusterName: "kubernetes",
    kubernetesVersion: "v1.13.0",
    imageRepository: "images.example",
    controlPlaneEndpoint: "",
    networking: { serviceSubnet: "10.96.0.0/12", podSubnet: "", dnsDomain: "cluster.local" },
  });
  expect(stored("kubeadm-config", "ClusterStatus")).toEqual({
    apiEndpoints: { cp1: { advertiseAddress: "10.0.0.1", bindPort: 6443 } },
  });
  expect(stored("kubeproxy-config", "config.conf")).toEqual({ bindAddress: "0.0.0.0", clusterCIDR: "" });
  expect(configOf(cp1)).toEqual({ clusterDomain: "cluster.local", clusterDNS: ["10.96.0.10"], maxPods: 110 });
  expect(api.nodes.require("cp1")).toEqual({
    name: "cp1",
    annotations: { [CRI_SOCKET]: SOCKET },
    taints: [{ key: "node-role.kubernetes.io/master", effect: "NoSchedule" }],
  });
  expect([...api.tokens.expiries]).toEqual([[TOKEN, 24 * HOUR]]);
  expect(JSON.stringify([...api.configMaps.data])).not.toContain(TOKEN);
});

test("a joining node takes its settings from the cluster", async () => {
  const networking = { dnsDomain: "shop.local", podSubnet: "10.1.0.0/16" };
  const { api, cp2, stored } = await runningCluster({ cluster: { clusterName: "shop", networking } });
  expect(await command(cp2, "join", joining())).toBe("shop");
  expect(configOf(cp2).clusterDomain).toBe("shop.local");
  expect(stored("kubeproxy-config", "config.conf").clusterCIDR).toBe("10.1.0.0/16");
  expect(api.nodes.require("cp2").taints).toEqual([]);
});

test.each([
  [{}, `--container-runtime-endpoint=${SOCKET} --register-with-taints=node-role.kubernetes.io/master:NoSchedule`],
  [{ taints: [] }, `--container-runtime-endpoint=${SOCKET}`],
  [
    { name: "first", criSocket: "/crio", taints: ["a", "b"].map((key) => ({ key, effect: "NoExecute" })) },
    "--container-runtime-endpoint=/crio --hostname-override=first --register-with-taints=a:NoExecute,b:NoExecute",
  ],
  [
    { taints: [], kubeletExtraArgs: { v: "2", "container-runtime-endpoint": "/mine", address: "::" } },
    "--address=:: --container-runtime-endpoint=/mine --v=2",
  ],
])("the flags file for %j", async (nodeRegistration, flags) => {
  const { cp1 } = await runningCluster({ init: { nodeRegistration } });
  expect(cp1.kubelet.files.get(FLAGS_FILE)).toBe(`KUBELET_KUBEADM_ARGS="${flags}"`);
});

test("reset deletes only the containers behind the node's socket", async () => {
  const { api, cp1, controlPlane } = await runningCluster({
    init: { nodeRegistration: { name: "first", criSocket: "/crio" } },
  });
  const [own, other] = ["/crio", SOCKET].map((criSocket, id) => ({ id: `c${id}`, criSocket }));
  cp1.containers = [own, other];
  expect(await command(cp1, "reset")).toEqual([own]);
  expect(cp1.containers).toEqual([other]);
  expect(controlPlane()).toEqual([]);
  expect(api.nodes.require("first").name).toBe("first");
  expect(cp1.kubelet.files.size).toBe(2);
});

test("upgrade apply fills in defaults, keeps what the user set, and restarts the same node", async () => {
  const { api, cp1, stored } = await runningCluster({
    init: { nodeRegistration: { name: "first", criSocket: "/crio" } },
    cluster: { clusterName: "shop", imageRepository: "old.example" },
  });
  const flags = cp1.kubelet.files.get(FLAGS_FILE);
  api.configMaps.writeJson("kubeproxy-config", "config.conf", { clusterCIDR: "10.2.0.0/16" });
  api.configMaps.writeJson("kubelet-config-1.13", "kubelet", { maxPods: 7 });

  await command(cp1, "upgradeApply", { kubernetesVersion: "v1.13.1" });
  expect(stored("kubeadm-config", "ClusterConfiguration").imageRepository).toBe("old.example");
  await command(cp1, "upgradeApply", { kubernetesVersion: "v1.14.0", imageRepository: "new.example" });
  expect(stored("kubeadm-config", "ClusterConfiguration")).toMatchObject({
    clusterName: "shop",
    kubernetesVersion: "v1.14.0",
    imageRepository: "new.example",
  });
  expect(stored("kubeproxy-config", "config.conf")).toEqual({ bindAddress: "0.0.0.0", clusterCIDR: "10.2.0.0/16" });
  expect(configOf(cp1)).toEqual({ clusterDomain: "cluster.local", clusterDNS: ["10.96.0.10"], maxPods: 7 });
  expect(cp1.kubelet.files.get(FLAGS_FILE)).toBe(flags);
  expect(cp1.kubelet.starts).toBe(3);
  expect(api.nodes.require("first").annotations).toEqual({ [CRI_SOCKET]: "/crio" });
});

describe("a refused command writes nothing", () => {
  async function expectRefusal(cluster, code, host, name, input) {
    const state = () => structuredClone([cluster.api.configMaps, cluster.api.tokens.expiries, cluster[host].kubelet]);
    const before = state();
    await expect(command(cluster[host], name, input)).rejects.toMatchObject({ code });
    expect(state()).toEqual(before);
  }

  // An input with several faults shows which check comes first.
  test.each([
    ["NotInitialized", "w1", "join", joining({}, "unknown")],
    ["NotInitialized", "w1", "reset", undefined],
    ["NotInitialized", "w1", "upgradeApply", { kubernetesVersion: "v1.14.0", clusterName: "other" }],
    ["ConfigNotFound", "w1", "upgradeNode", "v1.13.0"],
    ["BadVersion", "cp1", "init", documents({ cluster: { kubernetesVersion: "latest" } })],
  ])("%s: %s runs %s before there is a cluster", (...row) => expectRefusal(emptyCluster(), ...row));

  test.each([
    ["AlreadyInitialized", "cp2", "init", documents()],
    ["InvalidToken", "cp2", "join", joining({}, "unknown")],
    ["NodeNotFound", "cp2", "reset", undefined],
    ["ForbiddenChange", "w1", "upgradeApply", { kubernetesVersion: "v1.13.0", clusterName: "other" }],
    ["BadVersion", "w1", "upgradeApply", { kubernetesVersion: "v1.13.0" }],
    ["BadVersion", "cp1", "upgradeApply", { kubernetesVersion: "v1.12.9" }],
    ["BadVersion", "cp1", "upgradeApply", { kubernetesVersion: "v1.15.0" }],
    ["BadVersion", "cp1", "upgradeApply", { kubernetesVersion: "v2.14.0" }],
    ["NotControlPlane", "w1", "upgradeApply", { kubernetesVersion: "v1.14.0" }],
    ["ConfigNotFound", "w1", "upgradeNode", "v1.14.0"],
  ])("%s: %s runs %s with %j", async (...row) => expectRefusal(await runningCluster(), ...row));

  test("InvalidToken: the token has expired", async () => {
    const cluster = await runningCluster({ init: { bootstrapTokens: [{ token: TOKEN, ttl: HOUR }] } });
    cluster.clock.time = HOUR;
    await expectRefusal(cluster, "InvalidToken", "cp2", "join", joining());
  });
});
