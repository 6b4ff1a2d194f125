import { expect, test } from "vitest";
import { loadExample } from "./support.js";

const { AciClient, AciProvider, SecretStore, run } = loadExample("aci/index.ts");

const container = (name, more) => ({ name, image: `${name}:1`, ...more });
const withInit = (...fields) => ({ initContainers: fields.map((more, index) => container(`init${index + 1}`, more)) });
const names = (containers) => containers.map(({ name }) => name);

const ports = [{ containerPort: 80 }];
const probe = { httpGet: { path: "/", port: 80 } };
const requests = { cpu: 1981, memory: 3.49e9 };
const limits = { gpu: 1 };

async function create(spec, { secrets = [], subnet, client = new AciClient() } = {}) {
  const settings = { region: "westus", resourceGroup: "pods", operatingSystem: "Linux", subnet };
  const provider = new AciProvider(settings, new SecretStore(secrets), client);
  const pod = {
    metadata: { name: "web", namespace: "shop", uid: "u1", creationTimestamp: "2022-08-01", clusterName: "main" },
    spec: { nodeName: "virtual", restartPolicy: "Always", containers: [container("x"), container("y")], ...spec },
  };
  const { error } = await run("aci-create-pod", () => provider.createPod(pod));
  return { error, client, group: client.groups[0]?.group };
}

// Cases 1 to 6 are those of virtual-kubelet/azure-aci.
test("1: init containers join the group, in order", async () => {
  const first = {
    command: ["sh"],
    args: ["-c", "date"],
    env: [{ name: "A", value: "1" }],
    volumeMounts: [{ name: "work", mountPath: "/work" }],
  };
  const { client, group } = await create(withInit(first, {}));
  expect(client.groups).toMatchObject([{ resourceGroup: "pods", name: "shop-web" }]);
  expect(names(group.containers)).toEqual(["x", "y"]);
  expect(group.initContainers).toEqual([
    container("init1", {
      command: ["sh", "-c", "date"],
      environmentVariables: [{ name: "A", value: "1" }],
      volumeMounts: [{ name: "work", mountPath: "/work", readOnly: false }],
    }),
    container("init2", { command: [], environmentVariables: [], volumeMounts: [] }),
  ]);
  expect(group).toMatchObject({ location: "westus", osType: "Linux", restartPolicy: "Always", ipAddress: undefined });
  expect(group.tags).toEqual({
    PodName: "web",
    ClusterName: "main",
    NodeName: "virtual",
    Namespace: "shop",
    UID: "u1",
    CreationTimestamp: "2022-08-01",
  });
});

test.each([
  [2, "InitPorts", withInit({ ports })],
  [3, "InitLivenessProbe", withInit({ livenessProbe: probe })],
  [4, "InitReadinessProbe", withInit({ readinessProbe: probe })],
  [5, "InitRequests", withInit({ resources: { requests, limits } })],
  [7, "InitLimits", withInit({ resources: { limits }, livenessProbe: probe })],
  [8, "ArgsWithoutCommand", withInit({ args: ["date"], ports })],
  [9, "InitPorts", withInit({ ports: [], resources: { requests } })],
  [10, "InitLivenessProbe", withInit({ livenessProbe: probe, readinessProbe: probe })],
  [11, "InitReadinessProbe", withInit({ readinessProbe: probe }, { ports })],
  [12, "UnsupportedVolume", { ...withInit({ ports }), volumes: [{ name: "logs", hostPath: { path: "/logs" } }] }],
  ["a regular container", "ArgsWithoutCommand", { containers: [container("x", { command: [], args: ["date"] })] }],
  ["another namespace's secret", "PullSecretMissing", { imagePullSecrets: [{ name: "foreign" }] }],
  ["an opaque secret", "PullSecretType", { imagePullSecrets: [{ name: "opaque" }] }],
])("%s: %s, and ACI is not called", async (_case, code, spec) => {
  const secrets = [
    { namespace: "shop", name: "opaque", type: "Opaque", data: {} },
    { namespace: "bank", name: "foreign", type: "kubernetes.io/dockercfg", data: {} },
  ];
  const { error, client } = await create(spec, { secrets });
  expect(error.code).toBe(code);
  expect(client.groups).toEqual([]);
});

test("6: init containers run first, one by one", async () => {
  const { client } = await create({ initContainers: [container("a"), container("b")], containers: [container("c")] });
  expect(client.runOrder).toEqual(["a", "b", "c"]);
});

test("13: empty variables are dropped, and those from secrets stay secret", async () => {
  const env = [
    { name: "A", value: "1" },
    { name: "B", value: "" },
    { name: "C", value: "x", valueFrom: { secretKeyRef: { name: "keys", key: "c" } } },
  ];
  const { group } = await create(withInit({ command: ["sh"], args: ["-c", "date"], env }));
  expect(group.initContainers[0].command).toEqual(["sh", "-c", "date"]);
  expect(group.initContainers[0].environmentVariables).toEqual([
    { name: "A", value: "1" },
    { name: "C", secureValue: "x" },
  ]);
});

test("14: requests are rounded down, and ports get a public address", async () => {
  const { group } = await create({ containers: [container("x", { ports, resources: { requests } })] });
  expect(group.initContainers).toEqual([]);
  expect(group.containers[0].requests).toEqual({ cpu: 1.98, memoryInGB: 3.4 });
  expect(group.ipAddress).toEqual({ type: "Public", ports: [{ port: 80, protocol: "TCP" }] });
});

test("regular containers keep probes, get least and default requests, and need no address in a subnet", async () => {
  const tiny = container("x", { ports, livenessProbe: probe, resources: { requests: { cpu: 1, memory: 1 } } });
  const { group } = await create({ containers: [tiny, container("y")] }, { subnet: "pods" });
  expect(group.containers).toMatchObject([
    { ports: [80], livenessProbe: probe, requests: { cpu: 0.01, memoryInGB: 0.1 } },
    { requests: { cpu: 1, memoryInGB: 1.5 } },
  ]);
  expect(group.ipAddress).toBeUndefined();
});

test("both types of pull secret and both kinds of volume are carried over", async () => {
  const login = { username: "bot", password: "pw" };
  const secret = (name, value) => ({
    namespace: "shop",
    name,
    type: `kubernetes.io/${name}`,
    data: { [`.${name}`]: JSON.stringify(value) },
  });
  const secrets = [
    secret("dockercfg", { "a.example": login }),
    secret("dockerconfigjson", { auths: { "b.example": login } }),
  ];
  const volumes = ["emptyDir", "azureFile"].map((kind) => ({ name: `my-${kind}`, [kind]: {} }));
  const { group } = await create({ imagePullSecrets: secrets.map(({ name }) => ({ name })), volumes }, { secrets });
  expect(group.imageRegistryCredentials).toEqual(["a.example", "b.example"].map((server) => ({ server, ...login })));
  expect(group.volumes).toEqual([
    { name: "my-emptyDir", kind: "emptyDir" },
    { name: "my-azureFile", kind: "azureFile" },
  ]);
});

test("an error from ACI is passed on unchanged", async () => {
  const client = new AciClient();
  const quota = new Error("over quota");
  client.groups.push = () => {
    throw quota;
  };
  expect((await create({}, { client })).error).toBe(quota);
});
