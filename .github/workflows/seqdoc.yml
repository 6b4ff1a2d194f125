name: seqdoc

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for `diff` and for pinned links; `check` needs no history
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - name: Say how the flows changed
        if: github.event_name == 'pull_request'
        run: npx --no -- seqdoc diff "origin/$GITHUB_BASE_REF" >> "$GITHUB_STEP_SUMMARY"
      - run: npx --no -- seqdoc check --format github
      - if: github.event_name == 'push'
        run: npx --no -- seqdoc build
      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v5
        with:
          path: site

  # Needs Settings → Pages → Source: GitHub Actions. Delete this job to publish no site.
  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
