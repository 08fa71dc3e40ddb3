package weka.classifiers.lazy;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Consecutive training rows as float columns, with the loops over them that the JIT vectorises. */
final class IB1Block {
  private static final int[] NONE = {};
  private static final float[] ZEROS = new float[2048];
  private static final boolean FUSED = fusesInHardware();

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

  /** Cuts rows into blocks of about one size, of which the first is the largest. */
  static IB1Block[] of(double[][] rows, int most, int[] numeric, int[] nominal, double[] centre,
      double[] span, double shrink) {
    int count = (rows.length + most - 1) / most;
    int size = (rows.length + count - 1) / count;
    return IntStream.iterate(0, first -> first < rows.length, first -> first + size)
        .mapToObj(first -> new IB1Block(rows, first, Math.min(size, rows.length - first),
            numeric, nominal, centre, span, shrink))
        .toArray(IB1Block[]::new);
  }

  private IB1Block(double[][] rows, int first, int size, int[] numeric, int[] nominal,
      double[] centre, double[] span, double shrink) {
    this.first = first;
    this.size = size;
    this.shrink = shrink;
    values = new float[(numeric.length + 3) / 4 * 4][size];
    norms = new double[size];
    boolean[] hasHoles = new boolean[numeric.length];
    double[] scale = Arrays.stream(span).map(width -> 1 / width).toArray();
    for (int i = 0; i < size; i += 4) {
      packFourRows(rows, i, numeric, centre, scale);
    }
    for (int i = 0; i < size; i++) {
      if (Double.isNaN(norms[i])) {
        zeroHoles(i, hasHoles);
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

  /** Four at a time is twice as fast as one. At the end of the block, the last row repeats. */
  private void packFourRows(
      double[][] rows, int i0, int[] numeric, double[] centre, double[] scale) {
    int i1 = Math.min(i0 + 1, size - 1);
    int i2 = Math.min(i0 + 2, size - 1);
    int i3 = Math.min(i0 + 3, size - 1);
    double[] row0 = rows[first + i0];
    double[] row1 = rows[first + i1];
    double[] row2 = rows[first + i2];
    double[] row3 = rows[first + i3];
    double norm0 = 0;
    double norm1 = 0;
    double norm2 = 0;
    double norm3 = 0;
    for (int j = 0; j < numeric.length; j++) {
      int a = numeric[j];
      float[] column = values[j];
      norm0 += square(column[i0] = narrowed((row0[a] - centre[j]) * scale[j]));
      norm1 += square(column[i1] = narrowed((row1[a] - centre[j]) * scale[j]));
      norm2 += square(column[i2] = narrowed((row2[a] - centre[j]) * scale[j]));
      norm3 += square(column[i3] = narrowed((row3[a] - centre[j]) * scale[j]));
    }
    norms[i0] = norm0;
    norms[i1] = norm1;
    norms[i2] = norm2;
    norms[i3] = norm3;
  }

  private void zeroHoles(int i, boolean[] hasHoles) {
    norms[i] = 0;
    for (int j = 0; j < hasHoles.length; j++) {
      if (Float.isNaN(values[j][i])) {
        hasHoles[j] = true;
        values[j][i] = 0;
      }
      norms[i] += square(values[j][i]);
    }
  }

  private static double square(double value) {
    return value * value;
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
      sums[i] += mulAdd(c3, x3[i], mulAdd(c2, x2[i], mulAdd(c1, x1[i], c0 * x0[i])));
    }
  }

  private static float mulAdd(float a, float b, float c) {
    return FUSED ? Math.fma(a, b, c) : a * b + c;
  }

  /** Without the processor's help, Math.fma is a thousand times slower. */
  private static boolean fusesInHardware() {
    try {
      return Boolean.parseBoolean(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .getVMOption("UseFMA").getValue());
    } catch (RuntimeException | LinkageError notHotSpot) {
      return false;
    }
  }

  /** Returns the next row whose mark is not zero. Java vectorises this, but no search loop of ours. */
  int next(float[] marks, int from) {
    int skipped = Arrays.mismatch(marks, from, size, ZEROS, from, size);
    return skipped < 0 ? size : from + skipped;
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
