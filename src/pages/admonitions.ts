// Extends the Markdown parser with MkDocs' admonitions and tabs, whose indented content would otherwise be code.
import type { BlockContent, Parent } from "mdast";
import type { Extension as TreeExtension } from "mdast-util-from-markdown";
import type { Construct, Extension, State, TokenizeContext, Tokenizer } from "micromark-util-types";

export interface Admonition extends Parent {
  type: "admonition";
  /** `!!!`, `???` (folded), `???+` (folded, but open at first) or `===` (a tab). */
  marker: string;
  /** Such as `note`. A tab has none. */
  kind?: string;
  title?: string;
  children: BlockContent[];
}

declare module "mdast" {
  interface RootContentMap {
    admonition: Admonition;
  }
}

declare module "micromark-util-types" {
  interface TokenTypeMap {
    admonition: "admonition";
    admonitionHead: "admonitionHead";
    admonitionIndent: "admonitionIndent";
  }
}

const HEAD =
  /^(?:(?<box>!!!|\?\?\?\+?)\s*(?<kind>[\w-]+)(?:\s+[\w-]+)*|(?<tab>===)[+!]*(?=\s+"))(?:\s+"(?<title>.*)")?\s*$/;
const INDENT = 4;

// The parser gives line breaks, tabs and the columns that a tab fills as codes below zero.
const endsLine = (code: number | null): boolean => code === null || code < -2;
const isSpace = (code: number | null): boolean => code === -2 || code === -1 || code === 32;

function open(this: TokenizeContext, ...[effects, ok, nok]: Parameters<Tokenizer>): State {
  const head: State = (code) => {
    if (!endsLine(code)) return (effects.consume(code), head);
    return HEAD.test(this.sliceSerialize(effects.exit("admonitionHead"))) ? ok(code) : nok(code);
  };
  return (code) => {
    effects.enter("admonition", { _container: true });
    effects.enter("admonitionHead");
    return head(code);
  };
}

/** Continues an admonition on a line that is indented or blank. */
const proceed: Tokenizer = (effects, ok, nok) => {
  let size = 0;
  const indent: State = (code) => {
    if (size < INDENT && isSpace(code)) {
      if (size++ === 0) effects.enter("admonitionIndent");
      return (effects.consume(code), indent);
    }
    if (size > 0) effects.exit("admonitionIndent");
    return size === INDENT || endsLine(code) ? ok(code) : nok(code);
  };
  return indent;
};

const container: Construct = {
  tokenize: open,
  continuation: { tokenize: proceed },
  exit: (effects) => void effects.exit("admonition"),
};

export const admonitionSyntax: Extension = {
  document: Object.fromEntries([..."!?="].map((first) => [first.charCodeAt(0), container])),
};

export const admonitionTree: TreeExtension = {
  enter: {
    admonition(token) {
      this.enter({ type: "admonition", marker: "", children: [] }, token);
    },
  },
  exit: {
    admonitionHead(token) {
      const { box, tab, kind, title } = HEAD.exec(this.sliceSerialize(token))!.groups!;
      Object.assign(this.stack.at(-1)!, { marker: box ?? tab, kind, title });
    },
    admonition(token) {
      this.exit(token);
    },
  },
};
