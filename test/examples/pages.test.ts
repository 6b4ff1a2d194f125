// What is committed in the guides and the tutorial.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { childrenOf } from "../../src/diagram/drawing.js";
import { printCondition } from "../../src/flow/conditions.js";
import { diagramOf, isSameDiagram, parseMermaid } from "../../src/formats/mermaid.js";
import { allCalls } from "../../src/flow/model.js";
import { build, check } from "../../src/index.js";
import { makeProject, REPOSITORY } from "../support/project.js";
import { diagramsIn, EXAMPLES, flowOf, loadExample, readPage } from "./support.js";

const PARTICIPANTS = {
  user: "user",
  kubeadm: "kubeadm",
  kubelet: "kubelet",
  "node (API object)": "node",
  "kubeadm-config ConfigMap": "kubeadmCM",
  "kubeproxy-config ConfigMap": "proxyCM",
  "kubelet-config-1.X ConfigMap": "kubeletCM",
};

const START_KUBELET = [
  ["kubeadm -> kubelet", "config.yaml"],
  ["kubeadm -> kubelet", "kubeadm-flags.env"],
  ["kubelet -> node", "start"],
];

/** kubeadm's design, line by line: the shape, and words that the line must have. `-->` is a reply. */
const KUBEADM = {
  init: {
    participants: "user kubeadm kubelet node kubeadmCM proxyCM kubeletCM",
    lines: [
      ["user -> kubeadm", "InitConfiguration, ClusterConfiguration and both component configurations"],
      ...START_KUBELET,
      ["kubeadm -> node", "CRI socket"],
      ["kubeadm -> kubeadm", "bootstrap tokens"],
      ["kubeadm -> kubeadmCM", "store ClusterConfiguration"],
      ["kubeadm -> kubeadmCM", "add this node's API endpoint"],
      ["kubeadm -> proxyCM", "store the kube-proxy"],
      ["kubeadm -> kubeletCM", "store the kubelet"],
    ],
  },
  join: {
    participants: "user kubeadm kubeadmCM kubeletCM kubelet node",
    lines: [
      ["user -> kubeadm", "JoinConfiguration"],
      ["kubeadm -> kubeadmCM", "get ClusterConfiguration"],
      ["kubeadmCM --> kubeadm", "ClusterConfiguration"],
      ["kubeadm -> kubeadm", "cluster's name"],
      ["kubeadm -> kubeletCM", "get the kubelet"],
      ["kubeletCM --> kubeadm", "kubelet component configuration"],
      ...START_KUBELET,
      ["kubeadm -> node", "CRI socket"],
      ["opt", "join --control-plane"],
      ["kubeadm -> kubeadmCM", "add this node's API endpoint"],
      ["end", ""],
    ],
  },
  reset: {
    participants: "user kubeadm kubeadmCM node",
    lines: [
      ["user -> kubeadm", "reset"],
      ["kubeadm -> kubeadmCM", "get ClusterConfiguration and its status"],
      ["kubeadmCM --> kubeadm", "ClusterStatus"],
      ["opt", "is a control plane node"],
      ["kubeadm -> kubeadmCM", "remove this node's API endpoint"],
      ["end", ""],
      ["kubeadm -> node", "get the CRI socket"],
      ["node --> kubeadm", "CRI socket"],
      ["kubeadm -> kubeadm", "delete the containers"],
    ],
  },
  "upgrade-apply": {
    participants: "user kubeadm kubeadmCM proxyCM kubeletCM kubelet node",
    lines: [
      ["user -> kubeadm", "UpgradeConfiguration"],
      ["note user node", "well known changes, e.g. the change of custom images."],
      ["kubeadm -> kubeadmCM", "get ClusterConfiguration"],
      ["kubeadmCM --> kubeadm", "ClusterConfiguration"],
      ["kubeadm -> kubeadm", "convert"],
      ["kubeadm -> kubeadmCM", "store"],
      ["kubeadm -> proxyCM", "get the kube-proxy"],
      ["proxyCM --> kubeadm", "kube-proxy component configuration"],
      ["kubeadm -> kubeadm", "convert"],
      ["kubeadm -> proxyCM", "store"],
      ["note proxyCM node", "kube-proxy DaemonSet"],
      ["kubeadm -> kubeletCM", "get the kubelet"],
      ["kubeletCM --> kubeadm", "kubelet component configuration"],
      ["kubeadm -> kubeadm", "convert"],
      ["kubeadm -> kubeletCM", "new minor version"],
      ...START_KUBELET,
      ["note kubeletCM node", "when running their own upgrade."],
    ],
  },
  "upgrade-node": {
    participants: "user kubeadm kubeletCM kubelet",
    lines: [
      ["user -> kubeadm", "target version"],
      ["kubeadm -> kubeletCM", "get the kubelet"],
      ["kubeletCM --> kubeadm", "kubelet component configuration"],
      ["kubeadm -> kubelet", "config.yaml"],
    ],
  },
};

function outlineOf(command) {
  const { participants, items } = parseMermaid(diagramsIn(`content/kubeadm/${command}.md`)[0]);
  const names = Object.fromEntries(participants.map(({ id, label }) => [id, PARTICIPANTS[label]]));
  const linesOf = (item) => {
    const inside = childrenOf(item).flatMap(linesOf);
    if (item.kind === "box")
      return [
        [item.type === "optional" ? "opt" : item.type, printCondition(item.sections[0].title)],
        ...inside,
        ["end", ""],
      ];
    if (item.kind === "note") return [[`note ${item.over.map((id) => names[id]).join(" ")}`, item.lines.join(" ")]];
    return [
      [`${names[item.from]} ${{ call: "->", reply: "-->" }[item.arrow]} ${names[item.to]}`, item.label],
      ...inside,
    ];
  };
  const outline = items.flatMap(linesOf);
  return { participants: Object.values(names).join(" "), lines: outline };
}

describe("the kubeadm diagrams", () => {
  test.each(Object.entries(KUBEADM))("%s is the one that was designed", (command, { participants, lines }) => {
    expect(outlineOf(command)).toEqual({
      participants,
      lines: lines.map(([shape, words]) => [shape, expect.stringContaining(words)]),
    });
  });

  test("hold 48 messages and 3 notes", () => {
    const shapes = Object.keys(KUBEADM).flatMap((command) => outlineOf(command).lines.map(([shape]) => shape));
    expect(shapes.filter((shape) => shape.includes("->"))).toHaveLength(48);
    expect(shapes.filter((shape) => shape.startsWith("note"))).toHaveLength(3);
  });

  test.each(Object.keys(KUBEADM))("every arrow of %s is a call with a known target", async (command) => {
    const { steps } = await flowOf(`kubeadm-${command}`, { detail: "annotated" });
    for (const { callee, site, unknown } of allCalls(steps)) {
      const line = readPage(`examples/${site.file}`).split("\n")[site.line - 1];
      expect([line, unknown]).toEqual([expect.stringContaining(`${callee.split(".").at(-1)}(`), undefined]);
    }
  });
});

test.each([
  ...Object.keys(KUBEADM).map((command) => [`kubeadm-${command}`, `content/kubeadm/${command}.md`]),
  ["system-container", "content/system-container.md"],
  ["pod-status", "content/pod-status.md"],
  ["aci-create-pod", "content/aci.md"],
  ["tutorial-join", "docs/tutorial.md"],
])("annotations alone give the diagram of %s in %s", async (id, page) => {
  const { mermaid } = diagramOf(await flowOf(id, { detail: "annotated" }));
  expect(isSameDiagram(diagramsIn(page).at(-1), mermaid)).toBe(true);
});

test("the examples pass the type checker", () => {
  const tsc = path.join(REPOSITORY, "node_modules/typescript/bin/tsc");
  expect(spawnSync(process.execPath, [tsc, "-p", EXAMPLES], { encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});

test("check holds prose and annotations to this repository's terms", async () => {
  const { root } = makeProject({
    "seqdoc.yaml": JSON.stringify({ site: false, terms: loadConfig(REPOSITORY).terms }),
    "join.ts": "class Kubelet {}\n/** @seq label get the component config */\nexport function read() {}\n",
    "README.md": "The class `Kubelet` has a component configuration.\n\nThe Kubelet is master.\n",
  });
  const { findings } = await check({ root, cache: false });
  expect(findings.map(({ rule, file, line, message }) => `${rule} ${file}:${line} ${message}`)).toEqual([
    'term README.md:3 Write "kubelet", not "Kubelet".',
    'term README.md:3 Write "is a control plane node", not "is master".',
    'term join.ts:2 Write "component configuration", not "component config".',
  ]);
});

describe("the tutorial", () => {
  const files = fs.readdirSync(path.join(EXAMPLES, "tutorial")).toSorted();
  const sections = readPage("docs/tutorial.md").split(/^## /m).slice(1);
  const trimmedLines = (text) => text.match(/\S.*/g);
  const sourceOf = (file) => readPage(`examples/tutorial/${file}`);

  test.each(files.map((file, index) => [file, index]).slice(1))(
    "%s adds one tag, and its step shows it",
    (file, index) => {
      const [before, after] = [files[index - 1], file].map((each) => trimmedLines(sourceOf(each)));
      const isNew = (line) => line.includes(`@seq ${/-(\w+)\.ts/.exec(file)[1]}`);
      expect(after.filter((line) => !isNew(line))).toEqual(before);
      expect(trimmedLines(sections[index])).toEqual(expect.arrayContaining(after.filter(isNew)));
    },
  );

  test.each(files.map((file, index) => [file, index]))("the code that is quoted from %s is there", (file, index) => {
    const [, quoted] = /```ts\n(.*?)```/s.exec(sections[index]);
    expect(trimmedLines(sourceOf(file))).toEqual(expect.arrayContaining(trimmedLines(quoted)));
  });

  test.each([undefined, "10.0.0.2"])("a join with the endpoint %s is a path through its flow", async (endpoint) => {
    const { joinCluster, LocalKubelet, NodeRecord, StoredConfig, run } = loadExample("tutorial/7-flow.ts");
    const [cluster, node] = [{ version: "v1.13.0" }, new NodeRecord()];
    const kubelet = new LocalKubelet(node);
    await run("tutorial-join", () =>
      joinCluster(new StoredConfig(cluster), new StoredConfig({ "v1.13": "maxPods: 50" }), kubelet, endpoint),
    );
    expect([kubelet.configuration, node.isRegistered, cluster.endpoint]).toEqual(["maxPods: 50", true, endpoint]);
  });

  test("the change that it ends with makes check fail", async () => {
    const { root, edit } = makeProject({
      "join.ts": sourceOf(files.at(-1)),
      "README.md": "<!-- seqdoc tutorial-join { detail: annotated } -->\n",
      "seqdoc.yaml": "site: false\n",
    });
    await build({ root, cache: false });
    expect((await check({ root, cache: false })).findings).toEqual([]);
    edit("join.ts", /( {2}kubelet\.start\(.*\n)([^]*)\}\n$/, "$2$1}\n");
    expect((await check({ root, cache: false })).findings).toMatchObject([{ file: "README.md" }]);
  });
});
