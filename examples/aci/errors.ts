import { CodedError } from "../coded-error.js";

/** The pod asks for something that a container group cannot have. */
export class InvalidPodError extends CodedError<
  | "ArgsWithoutCommand"
  | "InitPorts"
  | "InitRequests"
  | "InitLimits"
  | "InitLivenessProbe"
  | "InitReadinessProbe"
  | "PullSecretMissing"
  | "PullSecretType"
  | "UnsupportedVolume"
> {}
