// How a library model names the code that it speaks for.

/** Whether an item of `packages` is a path in the project, and not a package's name. */
export function isPath(item: string): boolean {
  return !item.startsWith("@") && /^\.|[/\\]|\.[cm]?tsx?$/.test(item);
}

/** Plain names are the end of a path. Anything else is a regular expression, with or without its slashes. */
export function pathPattern(on: string): RegExp {
  if (!/^[\w$]+(\(\))?(\.[\w$]+(\(\))?)*$/.test(on) || on.endsWith("$"))
    return new RegExp(on.replace(/^\/(.*)\/$/, "$1"));
  const names = on.replaceAll("()", "").replaceAll("$", "\\$").split(".");
  return new RegExp(`(^|\\.)${names.map((name) => `${name}(\\(\\))*`).join("\\.")}$`);
}

/** Whether a model's `packages` name this one. A name that ends in `*` stands for all that begin so. */
export function isAmong(name: string, packages: string[]): boolean {
  return packages.some((each) => each === name || (each.endsWith("*") && name.startsWith(each.slice(0, -1))));
}

/** Whether one of the config's models speaks for a package. */
export function isConfigured({ libraries = [] }: { libraries?: { packages: string[] }[] }, name: string): boolean {
  return libraries.some(({ packages }) => isAmong(name, packages));
}
