import seqdoc from "seqdoc/markdown-it";

export default {
  srcDir: "docs",
  outDir: "dist",
  markdown: { config: (md) => md.use(seqdoc) },
  themeConfig: {
    search: { provider: "local" },
    sidebar: ["Start", "Checkout", "Cancel"].map((text) => ({ text, link: `/${text.toLowerCase()}` })),
  },
};
