import { CodedError } from "../coded-error.js";

export class SystemContainerError extends CodedError<
  "CgroupRootRequired" | "SystemCgroupIsRoot" | "ListFailed" | "MoveFailed"
> {}

/** What a system call fails with. */
export class HostError extends CodedError<"ENOENT" | "EACCES" | "EIO"> {}
