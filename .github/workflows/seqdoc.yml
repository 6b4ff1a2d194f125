name: seqdoc

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# A new push to a pull request ends the run before it, whose comment would be out of date.
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    outputs:
      review: ${{ steps.review.outputs.text }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # for `diff` and for pinned links; `check` needs no history
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/cache@v6
        with:
          path: node_modules/.cache/seqdoc
          key: seqdoc-${{ github.workflow }}-${{ github.sha }}
          restore-keys: seqdoc-${{ github.workflow }}-
      - name: Say what the pull request does
        id: review
        if: github.event_name == 'pull_request'
        run: |
          status=0
          npx --no -- seqdoc diff --exit-code "origin/$GITHUB_BASE_REF" > "$RUNNER_TEMP/review.md" || status=$?
          if [ "$status" -gt 1 ] || [ ! -s "$RUNNER_TEMP/review.md" ]; then exit 2; fi
          cat "$RUNNER_TEMP/review.md" >> "$GITHUB_STEP_SUMMARY"
          if [ "$status" = 0 ]; then text=none; else text=$(base64 < "$RUNNER_TEMP/review.md" | tr -d '\n'); fi
          echo "text=$text" >> "$GITHUB_OUTPUT"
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

  # Keeps one comment up to date. Only this job may write to a pull request, and it runs none of the project's code.
  # The token of a fork's pull request cannot comment, so its review is in the summary of `check`.
  comment:
    needs: check
    if: ${{ !cancelled() && needs.check.outputs.review != '' && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          REVIEW: ${{ needs.check.outputs.review }}
          MARK: "<!-- review by seqdoc -->"
        run: |
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id'
          ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours")
          id=$(head -n 1 <<< "$ids")
          if [ "$REVIEW" = none ]; then
            if [ -n "$id" ]; then gh api --silent --method DELETE "$issues/comments/$id"; fi
            exit
          fi
          { printf '%s\n\n' "$MARK"; base64 --decode <<< "$REVIEW"; } > comment.md
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@comment.md
          fi
