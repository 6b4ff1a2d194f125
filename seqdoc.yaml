# yaml-language-server: $schema=schemas/config.schema.json
title: seqdoc
excerpts: true
sources:
  - tsconfig: tsconfig.json
  - root: node_modules/@ngrok/webernetes
    include: ["src/**/*.ts"]
    repository: https://github.com/ngrok/webernetes
    ref: "@ngrok/webernetes@{version}"
view:
  choice: [SelectBuilder.case]
