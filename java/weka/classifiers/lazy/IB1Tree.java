package weka.classifiers.lazy;

import java.util.Arrays;

/**
 * A k-d tree over complete numeric rows. It holds unscaled values and scales differences at query
 * time, so it stays valid however the ranges widen.
 *
 * <p>Its distances, and IB1's, are within a relative 2^-45 of the true ones for the few dimensions
 * that it is used on; IB1's differences are further off by up to 2^-50 each, as it scales values
 * before subtracting them. So a row that IB1 finds no farther than the k-th best lies within
 * {@link Walk#reach}, and every such row is measured by IB1's arithmetic.
 */
final class IB1Tree {
  /** Visiting a row or box costs about as much as scanning this many rows. */
  static final int VISIT_COST = 12;

  /** Queries that are answered before the work is compared with a scan's. */
  private static final int TRIAL = 48;

  private static final int LEAF = 20;
  private static final int SAMPLE = 9;
  private static final int DEEPEST = 100;

  private static final class Node {
    int from;
    int to;
    int axis;
    double cut;
    Node below;
    Node above;

    /** The lowest and highest value on each axis, in pairs. */
    double[] box;
  }

  private final double[][] rows;
  private final int[] attributes;
  private final double[] span;
  private final int width;
  private final int[] order;
  private final double[] points;
  private final Node root;

  /** Whether equal rows are all kept, since they vote or a search is among some of the rows only. */
  private final boolean keepsRepeats;

  /** A tree prunes only where rows are numbers alone, and many for their dimension. */
  static boolean mayPay(int rows, int numeric, int features) {
    return numeric > 0 && numeric == features && rows >= 300 * Math.pow(2, numeric / 2.0);
  }

  IB1Tree(double[][] rows, int[] attributes, double[] span, boolean keepsRepeats) {
    this.keepsRepeats = keepsRepeats;
    this.rows = rows;
    this.attributes = attributes;
    this.span = span;
    width = attributes.length;
    order = new int[rows.length];
    points = new double[Math.multiplyExact(rows.length, width)];
    double[][] columns = new double[width][rows.length];
    for (int i = 0; i < rows.length; i++) {
      order[i] = i;
      for (int j = 0; j < width; j++) {
        columns[j][i] = rows[i][attributes[j]];
      }
    }
    root = build(columns, 0, rows.length, 0);
  }

  private Node build(double[][] columns, int from, int to, int depth) {
    Node node = new Node();
    node.from = from;
    node.to = to;
    if (to - from <= LEAF || depth == DEEPEST) {
      return fillLeaf(node, columns);
    }
    if (!chooseCut(node, columns, (to - from) / SAMPLE) && !chooseCut(node, columns, 1)) {
      if (!keepsRepeats) { // The rows are all the same, so only the first can win.
        order[from] = Arrays.stream(order, from, to).min().getAsInt();
        node.to = from + 1;
      }
      return fillLeaf(node, columns);
    }
    int middle = partition(columns[node.axis], node.cut, from, to);
    node.below = build(columns, from, middle, depth + 1);
    node.above = build(columns, middle, to, depth + 1);
    node.box = node.below.box.clone();
    for (int k = 0; k < 2 * width; k += 2) {
      node.box[k] = Math.min(node.box[k], node.above.box[k]);
      node.box[k + 1] = Math.max(node.box[k + 1], node.above.box[k + 1]);
    }
    return node;
  }

  /** Cuts the axis on which every stride-th row spreads most; false if they do not differ. */
  private boolean chooseCut(Node node, double[][] columns, int stride) {
    double widest = -1;
    for (int j = 0; j < width; j++) {
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      double sum = 0;
      int count = 0;
      for (int k = node.from; k < node.to; k += stride, count++) {
        double value = columns[j][order[k]];
        low = Math.min(low, value);
        high = Math.max(high, value);
        sum += value;
      }
      double spread = (high - low) / span[j];
      if (high > low && spread > widest) {
        widest = spread;
        double mean = sum / count;
        node.axis = j;
        node.cut = mean > low && mean <= high ? mean : high;
      }
    }
    return widest >= 0;
  }

  /** Swaps every row, not only those that belong in front, to spare a branch nobody can predict. */
  private int partition(double[] column, double cut, int from, int to) {
    int middle = from;
    for (int k = from; k < to; k++) {
      int row = order[k];
      order[k] = order[middle];
      order[middle] = row;
      // Adding zero turns the difference between -0.0 and 0.0 into 0.0.
      middle += (int) (Double.doubleToRawLongBits(column[row] - cut + 0.0) >>> 63);
    }
    return middle;
  }

  private Node fillLeaf(Node leaf, double[][] columns) {
    leaf.box = new double[2 * width];
    for (int j = 0; j < width; j++) {
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (int k = leaf.from; k < leaf.to; k++) {
        double value = columns[j][order[k]];
        points[k * width + j] = value;
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
      leaf.box[2 * j] = low;
      leaf.box[2 * j + 1] = high;
    }
    return leaf;
  }

  /** One thread's searches. */
  final class Walk {
    /** Each row's position among the training rows, or -1; null if the rows are just those. */
    private final int[] positions;
    private final double[] at = new double[width];
    private final double[] scale = new double[width];
    private double reach;
    private long queries;
    private long visits;

    Walk(int[] positions) {
      this.positions = positions;
    }

    /** Returns the rows and boxes that it measured. */
    long findNearest(IB1Query query) {
      long before = visits;
      for (int j = 0; j < width; j++) {
        at[j] = query.values[attributes[j]];
        scale[j] = query.metric.inverseRange[attributes[j]];
        if (scale[j] == 0) {
          at[j] = root.box[2 * j]; // A constant attribute is ignored, however far off the query is.
        }
      }
      reach = query.limit == Double.MAX_VALUE ? Double.POSITIVE_INFINITY : reachOf(query);
      descend(root, query);
      queries++;
      return visits - before;
    }

    boolean pays(int scanned) {
      return queries < TRIAL || VISIT_COST * visits <= queries * scanned;
    }

    private void descend(Node node, IB1Query query) {
      if (node.below == null) {
        searchLeaf(node, query);
        return;
      }
      boolean belowFirst = at[node.axis] < node.cut;
      Node near = belowFirst ? node.below : node.above;
      Node far = belowFirst ? node.above : node.below;
      if (reach == Double.POSITIVE_INFINITY || inReach(near.box)) {
        descend(near, query);
      }
      double toCut = (at[node.axis] - node.cut) * scale[node.axis];
      if (toCut * toCut <= reach && inReach(far.box)) {
        descend(far, query);
      }
    }

    private boolean inReach(double[] box) {
      visits++;
      double sum = 0;
      for (int j = 0; j < width; j++) {
        double under = box[2 * j] - at[j];
        double over = at[j] - box[2 * j + 1];
        // x + |x| is twice the larger of x and 0, without a branch.
        double outside = ((under + Math.abs(under)) + (over + Math.abs(over))) * scale[j];
        sum += outside * outside;
      }
      return sum <= 4 * reach;
    }

    private void searchLeaf(Node leaf, IB1Query query) {
      visits += leaf.to - leaf.from;
      for (int k = leaf.from; k < leaf.to; k++) {
        double sum = 0;
        for (int j = 0; j < width; j++) {
          double difference = (points[k * width + j] - at[j]) * scale[j];
          sum += difference * difference;
        }
        if (sum <= reach) {
          int position = positions == null ? order[k] : positions[order[k]];
          if (position >= 0 && query.consider(rows[order[k]], position)) {
            reach = reachOf(query);
          }
        }
      }
    }

    private double reachOf(IB1Query query) {
      double radius = Math.sqrt(query.limit) * (1 + 0x1p-40) + 0x1p-45;
      return radius * radius;
    }
  }
}
