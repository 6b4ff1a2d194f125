import type { SteppedClock } from "./clock.js";
import { SystemContainerError } from "./errors.js";
import { ROOT_CGROUP, type LinuxHost } from "./host.js";
import { sweepStrays } from "./sweep.js";

const SECONDS_BETWEEN_SWEEPS = 60;

export interface CgroupFlags {
  /** `--system-cgroups`: an absolute cgroup name, or empty for no system container. */
  systemCgroups: string;
  /** `--cgroup-root` */
  cgroupRoot: string;
}

/** @seq participant container manager */
export class SystemContainer {
  private isStopped = false;

  constructor(
    private readonly host: LinuxHost,
    private readonly clock: SteppedClock,
    private readonly warn: (message: string, error: SystemContainerError) => void,
  ) {}

  /**
   * Starts collecting the host's stray processes in the system cgroup, and returns at once.
   * @seq flow system-container The system container
   * @seq actor kubelet
   */
  start(flags: CgroupFlags): void {
    // @seq when --system-cgroups is empty
    if (flags.systemCgroups === "") return;
    this.validate(flags);
    void this.sweepUntilStopped(flags.systemCgroups);
  }

  stop(): void {
    this.isStopped = true;
  }

  /** @seq label validate the flags */
  private validate({ systemCgroups, cgroupRoot }: CgroupFlags): void {
    if (cgroupRoot === "") {
      throw new SystemContainerError("CgroupRootRequired", "--system-cgroups needs --cgroup-root.");
    }
    if (systemCgroups === ROOT_CGROUP) {
      throw new SystemContainerError("SystemCgroupIsRoot", "The system cgroup cannot be the root cgroup.");
    }
  }

  /** @seq label sweep in the background */
  private async sweepUntilStopped(cgroup: string): Promise<void> {
    await this.clock.sleep(0); // @seq label let start-up go on first
    // @seq when until stopped
    while (!this.isStopped) {
      const error = sweepStrays(this.host, cgroup); // @seq reply the last error, if it gave up with one
      // @seq when the sweep failed
      if (error) this.logFailure(cgroup, error);
      await this.clock.sleep(SECONDS_BETWEEN_SWEEPS); // @seq label wait 60 s
    }
  }

  /** @seq label log the failure */
  private logFailure(cgroup: string, error: SystemContainerError): void {
    this.warn(`Could not collect the stray processes in ${cgroup}.`, error);
  }
}
