name: wekarp
on: [push, pull_request]
permissions:
  contents: read
jobs:
  experiment:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - run: pip install .
      - run: wekarp doctor
      - run: wekarp compare arff -o results
      - run: wekarp report results -o results/report.html
      - uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
