// @seq participant sweeper
import { HostError, SystemContainerError } from "./errors.js";
import { ROOT_CGROUP, type LinuxHost } from "./host.js";

const ATTEMPTS = 11;
const INIT_PID = 1;

/**
 * Moves the strays of the root cgroup into `cgroup`. It looks again after moving, since a process can fork meanwhile.
 * @seq label sweep
 */
export function sweepStrays(host: LinuxHost, cgroup: string): SystemContainerError | undefined {
  let lastError: SystemContainerError | undefined;
  // @seq when at most 11 attempts
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    let pids: number[];
    try {
      pids = host.listPids(ROOT_CGROUP); // @seq label list the PIDs in / @seq reply PIDs
    } catch (cause) {
      // @seq note remember ListFailed
      lastError = new SystemContainerError("ListFailed", "Cannot list the root cgroup.", { cause });
      continue;
    }
    const candidates = pids.filter((pid) => pid !== INIT_PID);
    // @seq when each PID but 1
    const strays = candidates.filter((pid) => !isKernelThread(host, pid));
    // @seq when only PID 1 and kernel threads are left
    if (strays.length === 0) return undefined;
    // @seq when each stray
    for (const pid of strays) lastError = moveStray(host, pid, cgroup) ?? lastError;
  }
  return lastError;
}

/** Only a missing executable proves a kernel thread. One that cannot be read belongs to an ordinary process. */
function isKernelThread(host: LinuxHost, pid: number): boolean {
  try {
    host.executableOf(pid); // @seq label look up its executable
    return false;
  } catch (error) {
    return error instanceof HostError && error.code === "ENOENT";
  }
}

function moveStray(host: LinuxHost, pid: number, cgroup: string): SystemContainerError | undefined {
  try {
    host.movePid(pid, cgroup); // @seq label move it to the system cgroup
    return undefined;
  } catch (cause) {
    // @seq note remember MoveFailed
    return new SystemContainerError("MoveFailed", `Cannot move PID ${pid} to ${cgroup}.`, { cause });
  }
}
