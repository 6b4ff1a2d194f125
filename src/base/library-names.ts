// Parses the names by which a library model identifies the code that it describes.

/** Whether an item of `packages` is a path in the project, and not a package's name. */
export function isPath(item: string): boolean {
  return !item.startsWith("@") && /^\.|[/\\]|\.[cm]?tsx?$/.test(item);
}

/** Compiles a row's `on`. Plain names match the end of a path, and anything else is a regular expression. */
export function pathPattern(on: string): RegExp {
  if (!/^[\w$]+(\(\))?(\.[\w$]+(\(\))?)*$/.test(on) || on.endsWith("$"))
    return new RegExp(on.replace(/^\/(.*)\/$/, "$1"));
  const names = on.replaceAll("()", "").replaceAll("$", "\\$").split(".");
  return new RegExp(`(^|\\.)${names.map((name) => `${name}(\\(\\))*`).join("\\.")}$`);
}

/** Whether a model's `packages` include this one. A name that ends in `*` matches by prefix. */
export function isAmong(name: string, packages: string[]): boolean {
  return packages.some((each) => each === name || (each.endsWith("*") && name.startsWith(each.slice(0, -1))));
}

/** Whether one of the config's models covers a package. */
export function isConfigured({ libraries = [] }: { libraries?: { packages: string[] }[] }, name: string): boolean {
  return libraries.some(({ packages }) => isAmong(name, packages));
}
