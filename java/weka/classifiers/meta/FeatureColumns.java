package weka.classifiers.meta;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** The attributes other than the class, as plain numbers. A missing value is NaN. */
final class FeatureColumns {
  private FeatureColumns() {}

  /** Returns the indices of those attributes. */
  static int[] positions(Instances rows) {
    return IntStream.range(0, rows.numAttributes()).filter(a -> a != rows.classIndex()).toArray();
  }

  /** Returns how many labels each feature declares: 0 for a number or a date. */
  static int[] labelCounts(Instances rows) {
    return Arrays.stream(positions(rows)).map(a -> rows.attribute(a).numValues()).toArray();
  }

  /** Returns rows by features, refusing infinite values, which have no mean or range. */
  static double[][] finiteValues(Instances rows) {
    int[] positions = positions(rows);
    double[][] values = new double[rows.numInstances()][positions.length];
    for (int i = 0; i < values.length; i++) {
      Instance row = rows.instance(i);
      for (int f = 0; f < positions.length; f++) {
        values[i][f] = row.value(positions[f]);
        if (Double.isInfinite(values[i][f])) {
          Attribute attribute = rows.attribute(positions[f]);
          throw new IllegalArgumentException(attribute.name() + " holds an infinite value, which"
              + " this classifier cannot use. Replace it with a number or with a missing value.");
        }
      }
    }
    return values;
  }

  /** Returns the feature that each column of {@link #withIndicators} comes from. */
  static int[] sources(Instances rows) {
    int[] counts = labelCounts(rows);
    return IntStream.range(0, counts.length)
        .flatMap(f -> IntStream.range(0, Math.max(counts[f], 1)).map(label -> f)).toArray();
  }

  /** Returns the values with each nominal feature replaced by a 0/1 column for each label. */
  static double[][] withIndicators(Instances rows) {
    int[] counts = labelCounts(rows);
    int[] sources = sources(rows);
    double[][] values = finiteValues(rows);
    for (int i = 0; i < values.length; i++) {
      double[] wide = new double[sources.length];
      for (int column = 0, label = 0; column < wide.length; column++) {
        int f = sources[column];
        label = column > 0 && sources[column - 1] == f ? label + 1 : 0;
        double value = values[i][f];
        wide[column] = counts[f] == 0 || Double.isNaN(value) ? value : value == label ? 1 : 0;
      }
      values[i] = wide;
    }
    return values;
  }

  /** Returns a column's values in the order of the rows, without the missing ones. */
  static double[] known(double[][] values, int column) {
    return Arrays.stream(values).mapToDouble(row -> row[column]).filter(v -> !Double.isNaN(v))
        .toArray();
  }

  /** Returns the mean, or 0 if there are no values. A stream's sum would be compensated. */
  static double mean(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    return sum / Math.max(values.length, 1);
  }

  static double squaredDeviations(double[] values, double mean) {
    double sum = 0;
    for (double value : values) {
      sum += (value - mean) * (value - mean);
    }
    return sum;
  }

  /** Returns a power of two near the values' size, in units of which no square overflows. */
  static double unitOf(double[] values) {
    double largest = Arrays.stream(values).map(Math::abs).max().orElse(0);
    return largest == 0 ? 1 : Math.scalb(1.0, Math.getExponent(largest));
  }

  static double[] divided(double[] values, double unit) {
    return Arrays.stream(values).map(value -> value / unit).toArray();
  }

  static double min(double[] values) {
    return Arrays.stream(values).min().orElse(Double.NaN);
  }

  static double max(double[] values) {
    return Arrays.stream(values).max().orElse(Double.NaN);
  }
}
