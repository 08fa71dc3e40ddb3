name: wekarp
on: [push, pull_request]
permissions:
  contents: read
jobs:
  experiment:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - run: pip install .
      - run: wekarp doctor
      - run: wekarp compare arff/wine.arff arff/glass.arff --runs 1 -o results
      - run: wekarp report results -o results/report.html
      - run: wekarp check examples/baseline results --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: results
          path: results
