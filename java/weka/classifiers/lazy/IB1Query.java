package weka.classifiers.lazy;

/** A row to classify, the metric in force at its turn, and its nearest neighbour so far. */
final class IB1Query {
  /** A frozen range lets a query lie far outside it; past this, no error bound is claimed. */
  private static final double FARTHEST = 1e6;

  final double[] values;
  final double[] scaled;
  final IB1Metric metric;

  /** Whether a search may skip rows for this query. */
  final boolean tame;

  int nearest = -1;
  double distance = Double.MAX_VALUE;

  IB1Query(double[] values, IB1Metric metric) {
    this.values = values;
    this.metric = metric;
    scaled = new double[values.length];
    boolean near = true;
    for (int a = 0; a < values.length; a++) {
      scaled[a] = metric.scaled(values[a], a);
      near &= !(Math.abs(scaled[a]) > FARTHEST) && !Double.isInfinite(values[a]);
    }
    tame = near && metric.tame;
  }

  /** Measures a training row exactly and returns whether it is now the nearest. */
  boolean consider(double[] row, int position) {
    double measured = metric.distance(values, scaled, row, distance);
    if (measured < distance || measured == distance && position < nearest) {
      distance = measured;
      nearest = position;
      return true;
    }
    return false;
  }
}
