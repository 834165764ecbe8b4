# Fails if generated code is not what eccgen writes now.
#
# To use it in another project, set ECCGEN to a pip requirement that pins eccgen, and CHECK to the command in the
# banner of a generated file, with --check added.
name: Generated code

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  ECCGEN: .
  CHECK: make -C generated ECCGEN=eccgen check

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install eccgen
        run: python -m pip install "$ECCGEN"
      - name: Compare
        run: sh -ec "$CHECK"
