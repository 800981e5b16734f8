# Checks pull requests, and builds the site on merge. It reads these repository variables, which are under
# Settings > Secrets and variables > Actions > Variables:
#
#   SHOPSIGN_GIT    Required. The git address of Shopsign's source.
#   SHOPSIGN_REV    The commit, tag or branch that your runtime was built from. The default is the newest commit.
#   SHOPSIGN_PAGES  `true` deploys site/public to GitHub Pages.
#
# If Shopsign's source is a private repository on GitHub, also add the secret SHOPSIGN_TOKEN: a token that can read it.
# The workflow's own token opens only this repository.
name: Shopsign

on:
  pull_request:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

# One run at a time, so that an older site is never deployed over a newer one.
concurrency:
  group: shopsign-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-24.04
    env:
      SHOPSIGN_GIT: ${{ vars.SHOPSIGN_GIT }}
      # Cargo's own git client would not ask the helper that is set below.
      CARGO_NET_GIT_FETCH_WITH_CLI: true
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - name: Choose the version of Shopsign
        id: version
        env:
          SHOPSIGN_REV: ${{ vars.SHOPSIGN_REV }}
          GH_TOKEN: ${{ secrets.SHOPSIGN_TOKEN }}
        run: |
          if [ -z "$SHOPSIGN_GIT" ]; then
            echo "::error::Set the repository variable SHOPSIGN_GIT to the git address of Shopsign's source," \
              "under Settings > Secrets and variables > Actions > Variables."
            exit 1
          fi
          if [ -n "$GH_TOKEN" ]; then gh auth setup-git; fi
          # A cache entry never changes, so its key needs the commit, and not a name that can move.
          name=${SHOPSIGN_REV:-HEAD}
          found=$(git ls-remote "$SHOPSIGN_GIT" "$name" "$name^{}")
          rev=$(tail -n 1 <<<"$found" | cut -f 1)
          echo "rev=${rev:-$name}" >>"$GITHUB_OUTPUT"

      - uses: actions/cache@v5
        id: cache
        with:
          path: ~/.cargo/bin/shopsign
          # The program is built against the C library of this image.
          key: shopsign-ubuntu-24.04-${{ runner.arch }}-${{ steps.version.outputs.rev }}

      - name: Install Shopsign
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          REV: ${{ steps.version.outputs.rev }}
          GH_TOKEN: ${{ secrets.SHOPSIGN_TOKEN }}
          RUSTUP_TOOLCHAIN: "1.95"
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo install --locked --git "$SHOPSIGN_GIT" shopsign --rev "$REV"

      - name: Check
        run: shopsign check

      - name: Build
        run: shopsign build

      # Both uploads leave out .well-known unless they are told to include hidden files.
      - name: Keep the site for the runtime
        if: github.event_name != 'pull_request'
        uses: actions/upload-artifact@v7
        with:
          name: site
          path: site
          include-hidden-files: true
          if-no-files-found: error

      - name: Pack the public files for GitHub Pages
        if: vars.SHOPSIGN_PAGES == 'true' && github.ref_name == github.event.repository.default_branch
        uses: actions/upload-pages-artifact@v5
        with:
          path: site/public
          include-hidden-files: true

  pages:
    if: vars.SHOPSIGN_PAGES == 'true' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deploy
