import { unified } from "@astrojs/markdown-remark";
import starlight from "@astrojs/starlight";
import seqdoc from "seqdoc/remark";

export default {
  markdown: { processor: unified({ remarkPlugins: [seqdoc] }) },
  integrations: [starlight({ title: "Shop", components: { Head: "./src/Head.astro" } })],
};
