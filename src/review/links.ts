// The links of a comment. They open the commit that is checked out, which is the one that a pull request has pushed.
import path from "node:path";
import { once } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { folderInRepository } from "../base/files.js";
import { hostFor, type Host } from "../links/hosts.js";
import type { Linker } from "../links/linker.js";
import type { LinkTo } from "./comment.js";
import type { Base } from "./model.js";
import { asMarkdown } from "./words.js";

export function linksFor(linker: Linker, { commit, folder }: Base): LinkTo {
  const { config, git } = linker;
  const host = once(() => linker.host ?? hostOfOrigin(linker));
  return ({ file, line }, isGone) => {
    const text = `${asMarkdown(file.replaceAll("`", "'"))}:${line}`;
    const ref = isGone ? commit : git.commit("HEAD");
    const inRepository = path.posix.join((isGone ? folder : undefined) ?? folderInRepository(config.root) ?? "", file);
    // A line of a file with uncommitted edits has no address.
    const isCommitted = isGone || (ref && git.show(ref, inRepository) === linker.checkout.read(inRepository));
    return host() && ref && isCommitted ? `[${text}](${host()!.address({ ref, path: inRepository, line })})` : text;
  };
}

/** The host of the `origin` remote, so that a review needs no config. */
function hostOfOrigin({ git }: Linker): Host | undefined {
  const origin = git.remotes().find(({ name }) => name === "origin");
  try {
    return origin && hostFor(origin.url, undefined, "");
  } catch (error) {
    if (error instanceof SeqdocError) return undefined;
    throw error;
  }
}
