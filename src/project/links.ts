// Where a path in node_modules leads when there is nothing at that path.
import Module from "node:module";
import type { Disk } from "./disk.js";
import type { Workspace } from "./workspaces.js";

export type Links = (file: string) => string;

const IN_PACKAGE = /^(.*)\/node_modules\/((?:@[^/]+\/)?[^/@][^/]*)(.*)$/;

interface PnpApi {
  resolveToUnqualified(name: string, issuer: string): string | null;
  getPackageInformation(locator: { name: null; reference: null }): { packageLocation: string };
}

/** As they would be once the workspace is installed, and as Yarn's Plug'n'Play has them in place of node_modules. */
export function createLinks(disk: Disk, workspaces: Map<string, Workspace>): Links {
  const pnp = (Module as { findPnpApi?(folder: string): PnpApi | null }).findPnpApi?.(`${disk.root}/`);
  // What Yarn answers changes with this file.
  if (pnp) disk.read(`${pnp.getPackageInformation({ name: null, reference: null }).packageLocation}yarn.lock`);

  function installed(issuer: string, name: string): string | undefined {
    if (!pnp || disk.isFolder(`${issuer}/node_modules/${name}`)) return undefined;
    try {
      return pnp.resolveToUnqualified(name, `${issuer}/`)?.replaceAll("\\", "/").replace(/\/$/, "");
    } catch {
      return undefined;
    }
  }

  return (file) => {
    const [, issuer = "", name, rest] = IN_PACKAGE.exec(file) ?? [];
    const folder = name && (workspaces.get(name)?.folder ?? installed(issuer, name));
    return folder ? folder + rest : file;
  };
}
