name: Weekly
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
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
        command: [test slow, portable arm, portable clang, portable highway]
    steps:
      - uses: actions/checkout@v4
      - if: matrix.command == 'portable highway'
        run: apt-get update && apt-get install -y bzip2 ca-certificates
      - if: matrix.command == 'portable highway'
        uses: mamba-org/setup-micromamba@v2
      - run: ./dev ${{ matrix.command }}
