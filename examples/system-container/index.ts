export { SteppedClock } from "./clock.js";
export { LinuxHost } from "./host.js";
export { SystemContainer } from "./system-container.js";
