package weka.classifiers.lazy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Sends each query to the cheapest search that can answer it. All give the same answer. */
final class IB1Search {
  /** An index costs about as much as this many plain searches. */
  private static final int WORTH_AN_INDEX = 3;

  /** The scan's bound takes the number of attributes to be far below 2^24. */
  static final int MOST_ATTRIBUTES = 100_000;

  private final double[][] rows;
  private final int[] numeric;
  private final int[] nominal;
  private final double[] span;

  private IB1Scan scan;
  private IB1Tree.Walk tree;
  private boolean treePays;
  private long queries;

  /** Takes the training rows, and the metric of their own ranges. */
  IB1Search(List<double[]> training, IB1Metric trained, boolean triesTree) {
    rows = training.toArray(new double[0][]);
    numeric = numeric(trained.nominal);
    nominal = nominal(trained.nominal, trained.classIndex);
    span = trained.spans(numeric);
    treePays = triesTree && IB1Tree.mayPay(rows.length, numeric.length, trained.min.length - 1)
        && allComplete(rows, numeric);
  }

  static int[] numeric(boolean[] isNominal) {
    return IntStream.range(0, isNominal.length).filter(a -> !isNominal[a]).toArray();
  }

  static int[] nominal(boolean[] isNominal, int classIndex) {
    return IntStream.range(0, isNominal.length).filter(a -> isNominal[a] && a != classIndex)
        .toArray();
  }

  /** Many queries share the cost of each call to BLAS, but wide ones must fit in memory. */
  static int queriesAtOnce(int attributes) {
    return Math.max(128, Math.min(1024, (1 << 20) / attributes));
  }

  void findNearest(IB1Query[] tile) {
    queries += tile.length;
    List<IB1Query> toScan = new ArrayList<>(tile.length);
    for (IB1Query query : tile) {
      if (!query.tame || queries <= WORTH_AN_INDEX || query.values.length > MOST_ATTRIBUTES) {
        for (int i = 0; i < rows.length; i++) {
          if (query.consider(rows[i], i)) {
            query.noteContender(i);
          }
        }
      } else if (treePays && query.contenders == null && isComplete(query.values, numeric)) {
        askTree(query);
      } else {
        toScan.add(query);
      }
    }
    if (!toScan.isEmpty()) {
      if (scan == null) {
        scan = new IB1Scan(rows, numeric, nominal, span);
      }
      scan.findNearest(toScan);
    }
  }

  private void askTree(IB1Query query) {
    if (tree == null) {
      tree = new IB1Tree(rows, numeric, span, query.metric.rules.keepsTies).new Walk(null);
    }
    tree.findNearest(query);
    if (!tree.pays(rows.length)) {
      treePays = false;
      tree = null;
    }
  }

  static boolean allComplete(double[][] rows, int[] numeric) {
    for (double[] row : rows) {
      if (!isComplete(row, numeric)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isComplete(double[] row, int[] numeric) {
    for (int attribute : numeric) {
      if (Double.isNaN(row[attribute])) {
        return false;
      }
    }
    return true;
  }
}
