// Compares a guard with the one that it replaces. A page has only their labels, each a name followed by a subject.

export function guardName(label: string): string {
  return label.split(" ")[0]!;
}

export function guardSubject(label: string): string {
  return label.slice(guardName(label).length);
}

/** @param declared The labels of the page's guards that the code still declares. */
export function mayBeRenamed(old: string, now: string, declared: string[]): boolean {
  return !declared.includes(old) && guardSubject(old) === guardSubject(now);
}
