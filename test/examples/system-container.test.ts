import { expect, test, vi } from "vitest";
import { loadExample } from "./support.js";

const { LinuxHost, SteppedClock, SystemContainer, run } = loadExample("system-container/index.ts", [
  "SteppedClock.advance",
  "SystemContainer.stop",
]);

const spawn = (host, pid, cgroup = "/") => host.processes.set(pid, { cgroup, executable: `/bin/p${pid}` });
const inSystem = (host) => [...host.processes].filter(([, { cgroup }]) => cgroup === "/system").map(([pid]) => pid);

/** A host whose root cgroup holds PID 1, the kernel thread 2, and `strays`. */
function hostWith(...strays) {
  const host = new LinuxHost();
  for (const pid of [1, ...strays]) spawn(host, pid);
  host.processes.set(2, { cgroup: "/" });
  return host;
}

/** Starts the system container, lets `meanwhile` follow its first sweep, then stops it and lets time go by. */
async function sweep(host, { flags, meanwhile } = {}) {
  const clock = new SteppedClock();
  const warnings = [];
  const container = new SystemContainer(host, clock, (message, error) => warnings.push({ message, error }));
  const { calls, error } = await run("system-container", async () => {
    container.start({ systemCgroups: "/system", cgroupRoot: "/", ...flags });
    expect(inSystem(host), "start-up does not wait for a sweep").toEqual([]);
    await clock.advance(0);
    await meanwhile?.(clock);
    container.stop();
    await clock.advance(600);
  });
  if (error && !error.code) throw error;
  const listings = calls.filter((name) => name === "LinuxHost.listPids").length;
  return { outcome: [(error ?? warnings[0]?.error)?.code ?? "success", inSystem(host), listings], warnings, calls };
}

/** Runs `act` just before a method of the host does. */
function before(host, method, act) {
  const original = host[method].bind(host);
  host[method] = (...args) => (act(), original(...args));
}

test("1: an empty name schedules nothing", async () => {
  const host = hostWith(100);
  const { outcome, calls } = await sweep(host, { flags: { systemCgroups: "", cgroupRoot: "" } });
  expect(outcome).toEqual(["success", [], 0]);
  expect(calls).toEqual([]);
  expect([...host.cgroups]).toEqual(["/"]);
});

test.each(["/system", "/"])("2: the name %s needs a cgroup root", async (systemCgroups) => {
  const { outcome } = await sweep(hostWith(100), { flags: { systemCgroups, cgroupRoot: "" } });
  expect(outcome).toEqual(["CgroupRootRequired", [], 0]);
});

test("3: the name cannot be the root", async () => {
  const { outcome } = await sweep(hostWith(100), { flags: { systemCgroups: "/" } });
  expect(outcome).toEqual(["SystemCgroupIsRoot", [], 0]);
});

test("4: PID 1 and kernel threads stay, and no cgroup appears", async () => {
  const host = hostWith();
  expect((await sweep(host)).outcome).toEqual(["success", [], 1]);
  expect(host.cgroups.has("/system")).toBe(false);
});

test.each(["/", "/pods"])("5: only strays of / move, with the cgroup root %s", async (cgroupRoot) => {
  const host = hostWith(100, 101);
  spawn(host, 200, "/pods");
  expect((await sweep(host, { flags: { cgroupRoot } })).outcome).toEqual(["success", [100, 101], 2]);
  expect(host.cgroups.has("/system")).toBe(true);
});

test("6: a child that is forked during a move follows its parent", async () => {
  const host = hostWith(100);
  before(
    host,
    "movePid",
    vi.fn().mockImplementationOnce(() => spawn(host, 102)),
  );
  expect((await sweep(host)).outcome).toEqual(["success", [100, 102], 3]);
});

test("7: a failed listing is tried again and forgotten", async () => {
  const host = hostWith(100);
  host.faults.listings = 1;
  expect((await sweep(host)).outcome).toEqual(["success", [100], 3]);
});

test("8: every listing fails", async () => {
  const host = hostWith(100);
  host.faults.listings = Infinity;
  const { outcome, warnings } = await sweep(host);
  expect(outcome).toEqual(["ListFailed", [], 11]);
  expect(warnings[0].message).toContain("/system");
});

test("9: one process cannot be moved", async () => {
  const host = hostWith(100, 101);
  host.faults.moves.add(100);
  const { outcome, warnings } = await sweep(host);
  expect(outcome).toEqual(["MoveFailed", [101], 11]);
  expect(warnings[0].error.message).toMatch(/100.*\/system/);
});

test("10: an unreadable executable is no kernel thread", async () => {
  const host = hostWith(100);
  host.faults.lookups.add(100);
  expect((await sweep(host)).outcome).toEqual(["success", [100], 2]);
});

test("11: running out of attempts is no error", async () => {
  const host = hostWith();
  const pids = [];
  before(host, "listPids", () => {
    pids.push(100 + pids.length);
    spawn(host, pids.at(-1));
  });
  expect((await sweep(host)).outcome).toEqual(["success", pids, 11]);
  expect(pids).toHaveLength(11);
});

test("12: a newcomer moves with the next sweep, after 60 s", async () => {
  const host = hostWith(100, 101);
  async function meanwhile(clock) {
    spawn(host, 300);
    await clock.advance(59);
    expect(inSystem(host)).toEqual([100, 101]);
    await clock.advance(1);
  }
  expect((await sweep(host, { meanwhile })).outcome).toEqual(["success", [100, 101, 300], 4]);
});

test("the schedule goes on after a failed sweep", async () => {
  const host = hostWith(100);
  host.faults.listings = 11;
  const { outcome } = await sweep(host, { meanwhile: (clock) => clock.advance(60) });
  expect(outcome).toEqual(["ListFailed", [100], 13]);
});
