package weka.core;

import java.io.Serializable;

/**
 * Multiplies rows by a matrix, summing each value from left to right without fused multiply-add.
 * BLAS would be quicker, but its sums change with the batch and the threads, which flips ties.
 */
public final class OrderedProjection implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Rows at a time, so that four of the matrix's columns are read once for all of them. */
  private static final int TILE = 12;

  private final int outputs;

  /** The matrix's columns, padded with zeros to a multiple of four. */
  private final double[][] columns;

  /** The features that those columns multiply, or null for all of them in order. */
  private final int[] chosen;

  /** Takes an outputs x inputs matrix, one row after another. */
  public OrderedProjection(double[] matrix, int outputs, int inputs) {
    this(matrix, outputs, inputs, null);
  }

  /** Takes a matrix that has a column for each of the chosen features alone. */
  public OrderedProjection(double[] matrix, int outputs, int inputs, int[] chosen) {
    this.outputs = outputs;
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
    Instances projected = new Instances(header, data.numInstances());
    int classIndex = data.classIndex();
    double[][] in = new double[TILE][columns.length];
    double[][] out = new double[TILE][];
    for (int first = 0; first < data.numInstances(); first += TILE) {
      int count = Math.min(TILE, data.numInstances() - first);
      for (int t = 0; t < count; t++) {
        double[] values = BulkRows.valuesOf(data.instance(first + t));
        gather(values, classIndex, in[t]);
        out[t] = new double[outputs + 1];
        out[t][outputs] = values[classIndex];
      }
      for (int j = 0; j < columns.length; j += 4) {
        for (int t = 0; t < count; t++) {
          addFourColumns(j, in[t], out[t]);
        }
      }
      for (int t = 0; t < count; t++) {
        projected.add(new DenseInstance(data.instance(first + t).weight(), out[t]));
      }
    }
    return projected;
  }

  private void gather(double[] values, int classIndex, double[] row) {
    if (chosen == null) {
      System.arraycopy(values, 0, row, 0, classIndex);
      System.arraycopy(values, classIndex + 1, row, classIndex, values.length - 1 - classIndex);
      return;
    }
    for (int j = 0; j < chosen.length; j++) {
      row[j] = values[chosen[j] < classIndex ? chosen[j] : chosen[j] + 1];
    }
  }

  private void addFourColumns(int j, double[] row, double[] sums) {
    double[] m0 = columns[j];
    double[] m1 = columns[j + 1];
    double[] m2 = columns[j + 2];
    double[] m3 = columns[j + 3];
    double x0 = row[j];
    double x1 = row[j + 1];
    double x2 = row[j + 2];
    double x3 = row[j + 3];
    for (int i = 0; i < m0.length; i++) {
      sums[i] = sums[i] + x0 * m0[i] + x1 * m1[i] + x2 * m2[i] + x3 * m3[i];
    }
  }
}
