import type { Library } from "../model.js";

export const translations: Library = {
  name: "Translations",
  family: "Noise",
  packages: [
    "i18next",
    "react-i18next",
    "nestjs-i18n",
    "next-intl",
    "next-i18next",
    "remix-i18next",
    "svelte-i18n",
    "vue-i18n",
    "react-intl",
    "@lingui/*",
    "@formatjs/*",
  ],
  rows: [{ methods: "*", noise: true }],
};
