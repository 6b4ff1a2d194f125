import type { ContainerGroup, GroupInitContainer } from "./group.js";

/**
 * Azure Container Instances, in memory.
 * @seq participant ACI
 */
export class AciClient {
  readonly groups: { resourceGroup: string; name: string; group: ContainerGroup }[] = [];
  /** The names of the containers, in the order in which they were run. */
  readonly runOrder: string[] = [];

  /** @seq label create the container group */
  async createGroup(resourceGroup: string, namespace: string, podName: string, group: ContainerGroup): Promise<void> {
    this.groups.push({ resourceGroup, name: `${namespace}-${podName}`, group });
    // @seq when each init container, in order
    for (const container of group.initContainers) this.run(container); // @seq label run it to its end
    // @seq when each regular container
    for (const container of group.containers) this.run(container); // @seq label start it
  }

  private run({ name }: GroupInitContainer): void {
    this.runOrder.push(name);
  }
}
