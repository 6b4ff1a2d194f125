// `seqdoc/markdown-it`, for VitePress and other sites that use markdown-it.
import { htmlEscape } from "escape-goat";
import { withoutBom } from "../base/files.js";
import { applyEdits } from "../pages/page.js";
import { assetsHtml, figuresIn, script, shownCodeLink, styles, WRAPPER_CLASSES } from "./figures.js";

// The parts of markdown-it that are used, so that the types need no package.
interface Token {
  type: string;
  content: string;
  attrs: [string, string][] | null;
  children: Token[] | null;
}

interface State {
  src: string;
  tokens: Token[];
  /** VitePress gives the page's path. */
  env?: { relativePath?: string };
}

type AddRule = (beside: string, name: string, rule: (state: State) => void) => void;

interface MarkdownIt {
  core: { ruler: { after: AddRule } };
}

/** Draws each region and sketch as inline SVG, with linked arrows, zoom and a walk through its steps. */
export default function seqdoc(md: MarkdownIt): void {
  const blocks = new WeakMap<State, string[]>();

  // Replace each figure's text with a placeholder heading, since that is the only one-line block that needs no blank
  // lines around it. A page cannot contain such a heading, since markdown-it has already replaced each NUL.
  md.core.ruler.after("normalize", "seqdoc-cut", (state) => {
    const text = withoutBom(state.src);
    const file = state.env?.relativePath;
    const figures = figuresIn(file ?? "page.md", text);
    if (figures.length === 0) return;
    const wrap = file === undefined ? plainBlock : vueBlock;
    blocks.set(
      state,
      figures.map(({ html }, index) => wrap(html, index === 0)),
    );
    state.src = applyEdits(
      text,
      figures.map((figure, index) => ({ ...figure, text: `# \0${index}` })),
    );
  });

  md.core.ruler.after("block", "seqdoc-fill", (state) => {
    const { tokens } = state;
    for (const [at, token] of tokens.entries()) {
      const index = token.type === "inline" ? /^\0(\d+)$/.exec(token.content)?.[1] : undefined;
      if (index === undefined) continue;
      Object.assign(token, { type: "html_block", content: blocks.get(state)![Number(index)], children: null });
      tokens.splice(at - 1, 3, token);
    }
  });

  md.core.ruler.after("inline", "seqdoc-links", ({ tokens }) => {
    for (const token of tokens.flatMap(({ children }) => children ?? [])) {
      const { href = "", title } = Object.fromEntries(token.attrs ?? []);
      const shown = token.type === "link_open" ? shownCodeLink(href, title) : undefined;
      if (shown) token.attrs = Object.entries({ ...(shown.url && { href: shown.url }), title: shown.title });
    }
  });
}

function plainBlock(html: string, isFirst: boolean): string {
  return `<div class="${WRAPPER_CLASSES}">${isFirst ? assetsHtml() : ""}${html}</div>\n`;
}

/**
 * Wraps a figure for Vue, which compiles a page as a template. `v-html` keeps it from evaluating the labels and from
 * tracking what the scripts change. Vue runs a script only as a component.
 */
function vueBlock(html: string, isFirst: boolean): string {
  const holding = (content: string): string => htmlEscape`"${JSON.stringify(content)}"`;
  const figure = `<div class="${WRAPPER_CLASSES}" v-html=${holding((isFirst ? `<style>${styles()}</style>` : "") + html)}></div>\n`;
  return isFirst
    ? `${figure}<component is="script" type="module" :innerHTML=${holding(script())}></component>\n`
    : figure;
}
