import type { Taint } from "./configuration.js";
import { KubeadmError } from "./errors.js";

const CRI_SOCKET = "kubeadm.alpha.kubernetes.io/cri-socket";

export interface NodeObject {
  name: string;
  annotations: Record<string, string>;
  taints: Taint[];
}

/** @seq participant node (API object) */
export class NodeObjects {
  private readonly byName = new Map<string, NodeObject>();

  /**
   * A kubelet that restarts finds its node as it left it.
   * @seq label start the node
   */
  register(name: string, taints: Taint[]): void {
    if (!this.byName.has(name)) this.byName.set(name, { name, annotations: {}, taints: [...taints] });
  }

  require(name: string): NodeObject {
    const node = this.byName.get(name);
    if (!node) throw new KubeadmError("NodeNotFound", `No node is registered as ${name}.`);
    return node;
  }

  /** @seq label record the CRI socket in an annotation */
  recordCriSocket(name: string, socket: string): void {
    this.require(name).annotations[CRI_SOCKET] = socket;
  }

  /**
   * @seq label get the CRI socket annotation
   * @seq reply CRI socket
   */
  readCriSocket(name: string): string | undefined {
    return this.require(name).annotations[CRI_SOCKET];
  }
}
