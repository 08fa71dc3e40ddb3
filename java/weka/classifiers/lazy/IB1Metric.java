package weka.classifiers.lazy;

import java.util.Arrays;
import java.util.List;

/** IB1's distance under one state of the ranges. Every answer rests on this arithmetic. */
final class IB1Metric {
  /** A narrower range counts as constant. */
  static final double NARROWEST = 1e-6;

  /** Past this, squares and inverses could overflow, which the searches' bounds leave out. */
  private static final double WIDEST = 1e100;

  private final boolean[] nominal;
  private final int classIndex;
  final double[] min;

  /** Zero for a constant attribute, as is its inverse. */
  private final double[] range;
  final double[] inverseRange;

  /** Whether the ranges are narrow enough for the searches' error bounds to hold. */
  final boolean tame;

  IB1Metric(boolean[] nominal, int classIndex, double[] min, double[] max) {
    this.nominal = nominal;
    this.classIndex = classIndex;
    this.min = min.clone();
    range = new double[min.length];
    inverseRange = new double[min.length];
    boolean allTame = true;
    for (int a = 0; a < min.length; a++) {
      if (!Double.isNaN(min[a])) {
        double width = max[a] - min[a];
        allTame &= width < WIDEST;
        if (!(width < NARROWEST)) {
          range[a] = width;
          inverseRange[a] = 1 / width;
        }
      }
    }
    tame = allTame;
  }

  /** Returns each attribute's lowest and highest value; NaN if it is nominal or has none. */
  static double[][] ranges(List<double[]> rows, boolean[] nominal) {
    double[] low = new double[nominal.length];
    double[] high = new double[nominal.length];
    Arrays.fill(low, Double.POSITIVE_INFINITY);
    Arrays.fill(high, Double.NEGATIVE_INFINITY);
    // Four rows at a time are fetched from memory twice as fast. At the end, the last row repeats.
    for (int i = 0, last = rows.size() - 1; i <= last; i += 4) {
      takeIn(low, high, rows.get(i), rows.get(Math.min(i + 1, last)),
          rows.get(Math.min(i + 2, last)), rows.get(Math.min(i + 3, last)));
    }
    for (int a = 0; a < nominal.length; a++) {
      if (nominal[a] || low[a] > high[a]) {
        low[a] = high[a] = Double.NaN;
      }
    }
    return new double[][] {low, high};
  }

  private static void takeIn(
      double[] low, double[] high, double[] row0, double[] row1, double[] row2, double[] row3) {
    for (int a = 0; a < row0.length; a++) {
      takeIn(low, high, a, row0[a]);
      takeIn(low, high, a, row1[a]);
      takeIn(low, high, a, row2[a]);
      takeIn(low, high, a, row3[a]);
    }
  }

  private static void takeIn(double[] low, double[] high, int attribute, double value) {
    if (value < low[attribute]) {
      low[attribute] = value;
    }
    if (value > high[attribute]) {
      high[attribute] = value;
    }
  }

  double scaled(double value, int attribute) {
    return range[attribute] == 0 ? 0 : (value - min[attribute]) / range[attribute];
  }

  /** The difference between a missing value and a scaled one: as large as it could be. */
  static double gap(double scaled) {
    return scaled < 0.5 ? 1 - scaled : scaled;
  }

  /** Returns the squared distance, or any partial sum of it that is already above a limit. */
  double distance(double[] query, double[] scaledQuery, double[] row, double limit) {
    double sum = 0;
    for (int a = 0; a < row.length && !(sum > limit); a++) {
      if (nominal[a]) {
        // A missing value is NaN, which differs from everything.
        sum += a == classIndex || query[a] == row[a] ? 0 : 1;
        continue;
      }
      double difference;
      if (Double.isNaN(row[a])) {
        difference = Double.isNaN(query[a]) ? 1 : gap(scaledQuery[a]);
      } else if (Double.isNaN(query[a])) {
        difference = gap(scaled(row[a], a));
      } else {
        difference = scaledQuery[a] - scaled(row[a], a);
      }
      sum += difference * difference;
    }
    return sum;
  }
}
