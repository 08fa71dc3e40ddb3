package weka.classifiers.lazy;

import java.util.Arrays;
import java.util.BitSet;

/** A row to classify, the metric in force at its turn, and its nearest neighbours so far. */
final class IB1Query {
  /** A frozen range lets a query lie far outside it; past this, no error bound is claimed. */
  private static final double FARTHEST = 1e6;

  final double[] values;
  final double[] scaled;
  final IB1Metric metric;
  final int k;

  /** Whether a search may skip rows for this query. */
  final boolean tame;

  /** The positions and squared distances of the first {@link #count} neighbours, nearest first. */
  int[] found;
  double[] distances;
  int count;

  /** No row beyond this squared distance is among the k nearest. */
  double limit = Double.MAX_VALUE;

  /** Unless it is null, it gains every row that is among the k nearest of the rows up to itself. */
  BitSet contenders;

  IB1Query(double[] values, IB1Metric metric, int k) {
    this.values = values;
    this.metric = metric;
    this.k = k;
    found = new int[k + 1];
    distances = new double[k + 1];
    scaled = new double[values.length];
    boolean near = true;
    for (int a = 0; a < values.length; a++) {
      scaled[a] = metric.scaled(values[a], a);
      near &= !(Math.abs(scaled[a]) > FARTHEST) && !Double.isInfinite(values[a]);
    }
    tame = near && metric.tame;
  }

  /** Measures a training row that it has not seen, and returns whether it is now a neighbour. */
  boolean consider(double[] row, int position) {
    double measured = metric.distance(values, scaled, row, limit);
    if (!(measured <= limit && measured < Double.MAX_VALUE)) {
      return false;
    }
    if (!metric.rules.keepsTies && count == 1) {
      if (measured == limit && position > found[0]) {
        return false;
      }
      count = 0;
    }
    if (count == found.length) {
      found = Arrays.copyOf(found, 2 * count);
      distances = Arrays.copyOf(distances, 2 * count);
    }
    int at = count++;
    for (; at > 0 && distances[at - 1] > measured; at--) {
      found[at] = found[at - 1];
      distances[at] = distances[at - 1];
    }
    found[at] = position;
    distances[at] = measured;
    if (count >= k) {
      limit = distances[k - 1];
      while (distances[count - 1] > limit) {
        count--;
      }
    }
    return true;
  }

  /** Lets another search start over, with the limit that this one reached. */
  void forgetNeighbours() {
    count = 0;
  }

  void noteContender(int position) {
    if (contenders != null) {
      contenders.set(position);
    }
  }
}
