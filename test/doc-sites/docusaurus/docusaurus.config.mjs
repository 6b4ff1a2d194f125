import seqdoc from "seqdoc/remark";

export default {
  title: "Shop",
  url: "https://example.org",
  baseUrl: "/",
  presets: [["classic", { docs: { routeBasePath: "/", beforeDefaultRemarkPlugins: [seqdoc] }, blog: false }]],
};
