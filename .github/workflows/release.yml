# Pushing the tag vX.Y.Z drafts a release with the archives, the Debian packages and the Homebrew
# formula. This workflow has not run on GitHub, and its macOS steps have not run on a Mac.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Debian 12 has LLVM 22, and its C library is the oldest that the archives then need.
          - { runner: ubuntu-24.04, container: "debian:12" }
          - { runner: ubuntu-24.04-arm, container: "debian:12" }
          - { runner: macos-15, container: "" }
          - { runner: macos-15-intel, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build and test
        run: scripts/test
      - name: Package
        run: packaging/package build dist "${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/catscan*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Write the source archive, the formula and the checksums
        run: |
          name=catscan-${GITHUB_REF_NAME#v}
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          git archive --prefix="$name/" -o "dist/$name.tar.gz" HEAD
          sum=$(sha256sum "dist/$name.tar.gz" | cut -d ' ' -f 1)
          sed -e "s|@HOMEPAGE@|$home|" -e "s|@SHA256@|$sum|" \
            -e "s|@URL@|$home/releases/download/$GITHUB_REF_NAME/$name.tar.gz|" \
            packaging/catscan.rb.in >dist/catscan.rb
          (cd dist && sha256sum catscan* >SHA256SUMS)
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
