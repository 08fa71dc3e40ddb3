package weka.classifiers.lazy;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Consecutive training rows as float columns, with the loops over them that the JIT vectorises. */
final class IB1Block {
  private static final int[] NONE = {};

  final int first;
  final int size;

  /** Centred and scaled numeric columns, padded with zeros to a multiple of four. */
  final float[][] values;

  /** For each numeric column, the rows in which it is missing. Their stored value is zero. */
  final int[][] holes;

  private final float[][] labels;

  /** Each row's weighted sum of squares. */
  private final double[] norms;
  private final double shrink;

  /** The norms times {@link #shrink}. A change of weights makes a new array. */
  float[] start;

  IB1Block(double[][] rows, int first, int size, int[] numeric, int[] nominal, double[] centre,
      double[] span, double shrink) {
    this.first = first;
    this.size = size;
    this.shrink = shrink;
    values = new float[(numeric.length + 3) / 4 * 4][size];
    norms = new double[size];
    boolean[] hasHoles = new boolean[numeric.length];
    // Sixteen rows at a time fill one cache line of each column.
    for (int from = 0; from < size; from += 16) {
      for (int j = 0; j < numeric.length; j++) {
        hasHoles[j] |=
            pack(rows, from, Math.min(from + 16, size), numeric[j], centre[j], span[j], values[j]);
      }
    }
    holes = new int[numeric.length][];
    Arrays.setAll(holes, j -> !hasHoles[j] ? NONE
        : IntStream.range(0, size).filter(i -> Double.isNaN(rows[first + i][numeric[j]])).toArray());
    labels = new float[nominal.length][size];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < nominal.length; j++) {
        double label = rows[first + i][nominal[j]];
        labels[j][i] = Double.isNaN(label) ? -1 : (float) label;
      }
    }
    restart();
  }

  private boolean pack(double[][] rows, int from, int to, int attribute, double centre,
      double span, float[] column) {
    double scale = 1 / span;
    boolean hasHoles = false;
    for (int i = from; i < to; i++) {
      float value = narrowed((rows[first + i][attribute] - centre) * scale);
      if (Float.isNaN(value)) {
        hasHoles = true;
      } else {
        column[i] = value;
        norms[i] += (double) value * value;
      }
    }
    return hasHoles;
  }

  /** Rounds to a float that is zero or at least 2^-60, since subnormal products are slow. */
  static float narrowed(double value) {
    return (float) ((value + 0x1p-7) - 0x1p-7);
  }

  void reweigh(int[] columns, double[] changes) {
    for (int k = 0; k < columns.length; k++) {
      float[] column = values[columns[k]];
      double change = changes[k];
      for (int i = 0; i < size; i++) {
        norms[i] += change * column[i] * column[i];
      }
    }
    if (columns.length > 0) {
      restart();
    }
  }

  private void restart() {
    float[] fresh = new float[size];
    for (int i = 0; i < size; i++) {
      fresh[i] = (float) (norms[i] * shrink);
    }
    start = fresh;
  }

  /** The hot loop. More columns, or a second sum, stop Java 17 from vectorising it. */
  void addFourColumns(int j, float[] coefficients, float[] sums) {
    float[] x0 = values[j];
    float[] x1 = values[j + 1];
    float[] x2 = values[j + 2];
    float[] x3 = values[j + 3];
    float c0 = coefficients[j];
    float c1 = coefficients[j + 1];
    float c2 = coefficients[j + 2];
    float c3 = coefficients[j + 3];
    for (int i = 0; i < x0.length; i++) {
      sums[i] += (c0 * x0[i] + c1 * x1[i]) + (c2 * x2[i] + c3 * x3[i]);
    }
  }

  /** Adds 1 for each row whose label differs. A missing one differs from all, even another. */
  void addMismatches(int j, double label, float[] sums) {
    float[] column = labels[j];
    float wanted = Double.isNaN(label) ? -2 : (float) label;
    for (int i = 0; i < column.length; i++) {
      sums[i] += Math.min(1f, Math.abs(column[i] - wanted));
    }
  }
}
