package weka.core;

import java.util.Arrays;

/**
 * Multiplies rows by a matrix, summing each value from left to right without fused multiply-add.
 * BLAS would be quicker, but its sums change with the batch and the threads, which flips ties.
 */
public final class OrderedProjection {
  /** Rows at a time where the loops run along them. */
  private static final int BLOCK = 512;

  /** Rows at a time, so that four of the matrix's columns are read once for all of them. */
  private static final int TILE = 48;

  private final int outputs;
  private final int inputs;

  /** The matrix's columns, padded with zeros to a multiple of four. */
  private final double[][] columns;

  /** The features that those columns multiply, or null for all of them in order. */
  private final int[] chosen;

  /** Takes a matrix, one row after another, with a column for each chosen feature or for all. */
  public OrderedProjection(double[] matrix, int outputs, int inputs, int[] chosen) {
    this.outputs = outputs;
    this.inputs = inputs;
    this.chosen = chosen;
    columns = new double[(inputs + 3) / 4 * 4][outputs];
    for (int i = 0; i < outputs; i++) {
      for (int j = 0; j < inputs; j++) {
        columns[j][i] = matrix[i * inputs + j];
      }
    }
  }

  /** Projects complete numeric features into a table like header: the outputs, then the class. */
  public Instances apply(Instances data, Instances header) {
    double[][] sums = new double[data.numInstances()][outputs + 1];
    sumInto(sums, 0, data);
    return asRows(sums, data, header);
  }

  /** Returns the sums as rows like header, with the classes and weights of the original rows. */
  static Instances asRows(double[][] sums, Instances data, Instances header) {
    Instances projected = new Instances(header, sums.length);
    for (int r = 0; r < sums.length; r++) {
      Instance row = data.instance(r);
      sums[r][header.classIndex()] = row.value(data.classIndex());
      projected.add(new DenseInstance(row.weight(), sums[r]));
    }
    return projected;
  }

  /** Puts each row's outputs in its sums, which are zero, from an offset on. */
  void sumInto(double[][] sums, int offset, Instances data) {
    int classIndex = data.classIndex();
    if (chosen == null && !data.isEmpty() && data.firstInstance() instanceof SparseInstance) {
      for (int r = 0; r < sums.length; r++) {
        System.arraycopy(sumOfStored(data.instance(r), classIndex), 0, sums[r], offset, outputs);
      }
      return;
    }
    int[] positions = new int[inputs];
    Arrays.setAll(positions, j -> {
      int feature = chosen == null ? j : chosen[j];
      return feature < classIndex ? feature : feature + 1;
    });
    // Both ways give the same sums. A loop along some tens of outputs is vectorised badly.
    boolean alongRows = outputs >= 8 && outputs <= 128 && data.numInstances() > outputs;
    int step = alongRows ? BLOCK : TILE;
    for (int first = 0; first < data.numInstances(); first += step) {
      double[][] in = new double[Math.min(step, data.numInstances() - first)][];
      double[][] out = new double[in.length][];
      for (int t = 0; t < in.length; t++) {
        in[t] = BulkRows.valuesOf(data.instance(first + t));
        out[t] = offset == 0 ? sums[first + t] : new double[outputs];
      }
      if (alongRows) {
        sumAlongRows(in, positions, out);
      } else {
        sumAlongOutputs(in, positions, out);
      }
      for (int t = 0; t < in.length && offset > 0; t++) {
        System.arraycopy(out[t], 0, sums[first + t], offset, outputs);
      }
    }
  }

  /** Leaving out the zeros changes no sum. */
  private double[] sumOfStored(Instance row, int classIndex) {
    double[] sums = new double[outputs];
    for (int v = 0; v < row.numValues(); v++) {
      int attribute = row.index(v);
      if (attribute != classIndex) {
        double value = row.valueSparse(v);
        double[] column = columns[attribute < classIndex ? attribute : attribute - 1];
        for (int i = 0; i < outputs; i++) {
          sums[i] += value * column[i];
        }
      }
    }
    return sums;
  }

  private void sumAlongOutputs(double[][] in, int[] positions, double[][] out) {
    for (int j = 0; j < columns.length; j += 4) {
      for (int t = 0; t < in.length; t++) {
        addFour(out[t], columns, j, in[t][positions[j]], input(in[t], positions, j + 1),
            input(in[t], positions, j + 2), input(in[t], positions, j + 3));
      }
    }
  }

  private void sumAlongRows(double[][] in, int[] positions, double[][] out) {
    double[][] sums = new double[outputs][in.length];
    double[][] features = new double[4][in.length];
    for (int j = 0; j < columns.length; j += 4) {
      boolean finite = true;
      for (int t = 0; t < in.length; t++) {
        for (int k = 0; k < 4; k++) {
          finite &= Double.isFinite(features[k][t] = input(in[t], positions, j + k));
        }
      }
      for (int i = 0; i < outputs; i++) {
        double m0 = columns[j][i];
        double m1 = columns[j + 1][i];
        double m2 = columns[j + 2][i];
        double m3 = columns[j + 3][i];
        if (m0 != 0 || m1 != 0 || m2 != 0 || m3 != 0 || !finite) {
          addFour(sums[i], features, 0, m0, m1, m2, m3);
        }
      }
    }
    for (int t = 0; t < in.length; t++) {
      for (int i = 0; i < outputs; i++) {
        out[t][i] = sums[i][t];
      }
    }
  }

  /** The padding is zero on both sides, since zero times an infinite value would be NaN. */
  private static double input(double[] row, int[] positions, int j) {
    return j < positions.length ? row[positions[j]] : 0;
  }

  /** Adds multiples of four vectors, from the j-th on. */
  private static void addFour(
      double[] sums, double[][] vectors, int j, double c0, double c1, double c2, double c3) {
    double[] x0 = vectors[j];
    double[] x1 = vectors[j + 1];
    double[] x2 = vectors[j + 2];
    double[] x3 = vectors[j + 3];
    for (int i = 0; i < x0.length; i++) {
      sums[i] = sums[i] + c0 * x0[i] + c1 * x1[i] + c2 * x2[i] + c3 * x3[i];
    }
  }
}
