name: Databases

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    name: Every database, in Docker
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The sample dumps are not in the repository, and with CI=true their absence is a failure.
      # The fault tests kill servers that run from local binaries, so .ci/run has them.
      - name: Build and test
        run: CI=false mvn -B -ntp --fail-at-end -pl '!fault-tests' verify 2>&1 | tee "$RUNNER_TEMP/verify.log"
      - name: Check that only the samples were missing
        run: |
          if grep 'Skipping tests:' "$RUNNER_TEMP/verify.log" | grep -v DRIFTLESS_SAMPLES; then
            exit 1
          fi
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-reports
          path: "*/target/surefire-reports"
