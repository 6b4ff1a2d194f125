import { CodedError } from "../coded-error.js";

export class KubeadmError extends CodedError<
  | "AlreadyInitialized"
  | "NotInitialized"
  | "InvalidToken"
  | "NodeNotFound"
  | "ForbiddenChange"
  | "BadVersion"
  | "NotControlPlane"
  | "ConfigNotFound"
> {}
