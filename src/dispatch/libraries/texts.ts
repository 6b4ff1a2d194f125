// Reads the project's files other than code, such as a database's schema.
import type { Project } from "../../project/project.js";

/** Such files are searched for down to five folders deep. */
const FOLDERS = [0, 1, 2, 3, 4, 5].map((depth) => "*/".repeat(depth));

/** @param name A pattern for the files' names. */
export function textsNamed(project: Project, name: string): string[] {
  return project.memo("texts", name, () => project.textsAt(FOLDERS.map((folder) => folder + name)));
}
