// Maps a path in node_modules to where a link would lead, even if the link does not exist.
import Module from "node:module";
import type { Disk } from "./disk.js";
import type { Workspace } from "./workspaces.js";

export type Links = (file: string) => string;

const IN_PACKAGE = /^(.*)\/node_modules\/((?:@[^/]+\/)?[^/@][^/]*)(.*)$/;

interface PnpApi {
  resolveToUnqualified(name: string, issuer: string): string | null;
  getPackageInformation(locator: { name: null; reference: null }): { packageLocation: string };
}

/** Simulates the links of an installed workspace, and those of Yarn's Plug'n'Play, which has no node_modules. */
export function createLinks(disk: Disk, workspaces: Map<string, Workspace>): Links {
  const pnp = (Module as { findPnpApi?(folder: string): PnpApi | null }).findPnpApi?.(`${disk.root}/`);
  // Read the lock file only to record it as a dependency, since Yarn's answers change with it.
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
