/** A place in a file. Paths are relative to the project's root and use `/`. */
export interface SourceLocation {
  file: string;
  line: number;
}

/** An error that the user can fix. The CLI prints its message and exits with 2. */
export class SeqdocError extends Error {
  override name = "SeqdocError";
  readonly file: string | undefined;
  readonly line: number | undefined;

  constructor(
    readonly reason: string,
    where?: { file: string; line?: number },
  ) {
    super(where ? `${where.file}${where.line ? `:${where.line}` : ""}: ${reason}` : reason);
    this.file = where?.file;
    this.line = where?.line;
  }
}
