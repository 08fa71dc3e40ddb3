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
      - run: wekarp compare arff -o results
      - run: wekarp report results -o results/report.html
      - uses: actions/upload-artifact@v6
        with:
          name: results
          path: results
