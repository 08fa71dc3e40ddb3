package weka.classifiers.lazy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Sends each query to the cheapest search that can answer it. All give the same answer. */
final class IB1Search {
  /** An index costs about as much as this many plain searches. */
  private static final int WORTH_AN_INDEX = 3;

  /** Queries that the tree answers before its work is compared with a scan's. */
  private static final int TRIAL = 48;

  /** The scan's bound takes the number of attributes to be far below 2^24. */
  private static final int MOST_ATTRIBUTES = 100_000;

  private final double[][] rows;
  private final int[] numeric;
  private final int[] nominal;
  private final double[] span;

  private IB1Scan scan;
  private IB1Tree tree;
  private boolean treePays;
  private long queries;
  private long treeQueries;

  IB1Search(double[][] rows, boolean[] isNominal, int classIndex, double[] min, double[] max) {
    this.rows = rows;
    numeric = IntStream.range(0, min.length).filter(a -> !isNominal[a]).toArray();
    nominal = IntStream.range(0, min.length).filter(a -> isNominal[a] && a != classIndex).toArray();
    span = new double[numeric.length];
    for (int j = 0; j < span.length; j++) {
      double width = max[numeric[j]] - min[numeric[j]];
      span[j] = width > IB1Metric.NARROWEST ? width : IB1Metric.NARROWEST;
    }
    // A tree prunes only where rows are many for their dimension.
    treePays = nominal.length == 0 && numeric.length > 0
        && rows.length >= 300 * Math.pow(2, numeric.length / 2.0) && allComplete();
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
          query.consider(rows[i], i);
        }
      } else if (treePays && isComplete(query.values)) {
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
      tree = new IB1Tree(rows, numeric, span);
    }
    tree.findNearest(query);
    // Visiting a row or box of the tree costs about as much as scanning twelve rows.
    if (++treeQueries >= TRIAL && 12 * tree.visits > treeQueries * rows.length) {
      treePays = false;
      tree = null;
    }
  }

  private boolean allComplete() {
    for (double[] row : rows) {
      if (!isComplete(row)) {
        return false;
      }
    }
    return true;
  }

  private boolean isComplete(double[] row) {
    for (int attribute : numeric) {
      if (Double.isNaN(row[attribute])) {
        return false;
      }
    }
    return true;
  }
}
