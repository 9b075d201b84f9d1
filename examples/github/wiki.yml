# Copy to .github/workflows/, and replace OWNER/bibwiki@main with your copy of bibwiki and one of its commits.
name: Wiki

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

env:
  # Changes under these prefixes flag nothing. List your own, or remove this to use `exclude` from bibwiki.toml.
  WIKI_EXCLUDE: |
    .github/scripts/bib_
    harness/
    supercontext/

jobs:
  check:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/bibwiki@main
        with:
          exclude: ${{ env.WIKI_EXCLUDE }}

  ingest:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5

      # For a deployment made with --public, drop this step and id-token, and pass secrets.WIKI_API_TOKEN as the token.
      - id: google
        uses: google-github-actions/auth@v3
        with:
          workload_identity_provider: ${{ vars.WIKI_IDENTITY_PROVIDER }}
          service_account: ${{ vars.WIKI_SERVICE_ACCOUNT }}
          token_format: id_token
          id_token_audience: ${{ vars.WIKI_URL }}
          id_token_include_email: true
          create_credentials_file: false

      - uses: OWNER/bibwiki@main
        with:
          url: ${{ vars.WIKI_URL }}
          token: ${{ steps.google.outputs.id_token }}
          # With this secret set, Claude drafts corrections. That sends pages and changed code to Anthropic.
          anthropic-key: ${{ secrets.ANTHROPIC_API_KEY }}
          exclude: ${{ env.WIKI_EXCLUDE }}

      # The steps of your own ingest script go here, where they see the pages that this push flagged.
