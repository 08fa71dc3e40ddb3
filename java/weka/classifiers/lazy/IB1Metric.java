package weka.classifiers.lazy;

import java.util.Arrays;
import java.util.List;

/** IB1's or IBk's distance under one state of the ranges. Every answer rests on this arithmetic. */
final class IB1Metric {
  /** To IB1, a narrower range counts as constant. */
  static final double NARROWEST = 1e-6;

  /** Past this, squares and inverses could overflow, which the searches' bounds leave out. */
  private static final double WIDEST = 1e100;

  /** Where the two learners differ. */
  enum Rules {
    IB1(NARROWEST, false),
    IBK(Double.MIN_VALUE, true);

    /** The narrowest range that is not constant. */
    final double narrowest;

    /** Whether all rows tied with the k-th are neighbours. If not, k is 1 and the first row wins. */
    final boolean keepsTies;

    Rules(double narrowest, boolean keepsTies) {
      this.narrowest = narrowest;
      this.keepsTies = keepsTies;
    }
  }

  final Rules rules;

  /** True for the class too, whatever its type. */
  final boolean[] nominal;
  final int classIndex;

  /** NaN for an attribute that is nominal or has had no value. */
  final double[] min;
  final double[] max;

  /** Zero for a constant attribute, as is its inverse. */
  private final double[] range;
  final double[] inverseRange;

  /** Whether the ranges are of a size for which the searches' error bounds hold. */
  final boolean tame;

  /** Keeps the arrays, which must not change. */
  IB1Metric(Rules rules, boolean[] nominal, int classIndex, double[] min, double[] max) {
    this.rules = rules;
    this.nominal = nominal;
    this.classIndex = classIndex;
    this.min = min;
    this.max = max;
    range = new double[min.length];
    inverseRange = new double[min.length];
    boolean allTame = true;
    for (int a = 0; a < min.length; a++) {
      double width = max[a] - min[a];
      if (!Double.isNaN(min[a]) && !(width < rules.narrowest)) {
        allTame &= width < WIDEST && width >= 1 / WIDEST;
        range[a] = width;
        inverseRange[a] = 1 / width;
      }
    }
    tame = allTame;
  }

  /** Returns whether each of a row's numbers is missing or within its range. */
  boolean holds(double[] row) {
    for (int a = 0; a < row.length; a++) {
      if (isOutside(row[a], a)) {
        return false;
      }
    }
    return true;
  }

  private boolean isOutside(double value, int a) {
    return !(value >= min[a] && value <= max[a]) && !nominal[a] && !Double.isNaN(value);
  }

  /** Returns the metric whose ranges are stretched to hold a row: this one, if they do already. */
  IB1Metric widened(double[] row) {
    if (holds(row)) {
      return this;
    }
    double[] low = min.clone();
    double[] high = max.clone();
    for (int a = 0; a < row.length; a++) {
      if (isOutside(row[a], a)) {
        low[a] = row[a] >= low[a] ? low[a] : row[a];
        high[a] = row[a] <= high[a] ? high[a] : row[a];
      }
    }
    return new IB1Metric(rules, nominal, classIndex, low, high);
  }

  /** Returns the widths of some ranges; for a constant one, the least that it could grow to. */
  double[] spans(int[] attributes) {
    double least = Math.max(rules.narrowest, 1 / WIDEST);
    return Arrays.stream(attributes).mapToDouble(a -> range[a] > least ? range[a] : least).toArray();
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
