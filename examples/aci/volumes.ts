import { InvalidPodError } from "./errors.js";
import type { GroupVolume } from "./group.js";
import type { SourceVolume } from "./pod.js";

const KINDS = ["emptyDir", "azureFile"];

/**
 * @seq participant provider
 * @seq label map the volumes
 */
export function mapVolumes(volumes: SourceVolume[]): GroupVolume[] {
  return volumes.map((volume) => {
    const kind = KINDS.find((each) => volume[each] !== undefined);
    if (!kind) throw new InvalidPodError("UnsupportedVolume", `ACI cannot mount the volume ${volume.name}.`);
    return { name: volume.name, kind };
  });
}
