/**
 * Time that passes only when it is told to.
 * @seq participant clock
 */
export class SteppedClock {
  private now = 0;
  private readonly sleepers: { until: number; wake: () => void }[] = [];

  sleep(seconds: number): Promise<void> {
    return new Promise((wake) => {
      this.sleepers.push({ until: this.now + seconds, wake });
      this.sleepers.sort((a, b) => a.until - b.until);
    });
  }

  async advance(seconds: number): Promise<void> {
    const end = this.now + seconds;
    while (this.sleepers[0] && this.sleepers[0].until <= end) {
      const { until, wake } = this.sleepers.shift()!;
      this.now = until;
      wake();
      // Lets the sleeper run, and perhaps sleep again, before time moves on.
      await Promise.resolve();
    }
    this.now = end;
  }
}
