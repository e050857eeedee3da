name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, ./dev sanitize]
    steps:
      - uses: actions/checkout@v4
      - run: ${{ matrix.command }}
