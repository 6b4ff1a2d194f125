import { HostError } from "./errors.js";

export const ROOT_CGROUP = "/";

export interface HostProcess {
  cgroup: string;
  /** A kernel thread has none. */
  executable?: string;
}

/**
 * A Linux host's processes and cgroups, in memory.
 * @seq participant host
 */
export class LinuxHost {
  readonly processes = new Map<number, HostProcess>();
  readonly cgroups = new Set([ROOT_CGROUP]);
  /** How many of the next listings fail, and the PIDs for which a lookup or a move does. */
  readonly faults = { listings: 0, lookups: new Set<number>(), moves: new Set<number>() };

  listPids(cgroup: string): number[] {
    if (this.faults.listings > 0) {
      this.faults.listings--;
      throw new HostError("EIO", `Cannot read the processes of ${cgroup}.`);
    }
    return [...this.processes].filter(([, process]) => process.cgroup === cgroup).map(([pid]) => pid);
  }

  executableOf(pid: number): string {
    if (this.faults.lookups.has(pid)) throw new HostError("EACCES", `Cannot read the executable of ${pid}.`);
    const executable = this.processes.get(pid)?.executable;
    if (executable === undefined) throw new HostError("ENOENT", `${pid} has no executable.`);
    return executable;
  }

  /** A cgroup comes to exist with its first process. */
  movePid(pid: number, cgroup: string): void {
    const process = this.processes.get(pid);
    if (!process || this.faults.moves.has(pid)) throw new HostError("EIO", `Cannot move ${pid}.`);
    this.cgroups.add(cgroup);
    process.cgroup = cgroup;
  }
}
