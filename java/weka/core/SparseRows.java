package weka.core;

import java.util.Arrays;

/** Rows in compressed sparse form, on their way between Python and Instances. */
public final class SparseRows {
  public int[] starts = new int[2];
  public int[] columns = new int[64];
  public double[] values = new double[64];

  private int rows;

  /** Returns the features of Instances. */
  public static SparseRows of(Instances data) {
    SparseRows features = new SparseRows();
    data.forEach(row -> features.add(row, data.classIndex()));
    return features.trimmed();
  }

  /** Adds a row's values other than zero, without one attribute unless that is -1. */
  public void add(Instance row, int without) {
    int count = starts[rows];
    if (count + row.numValues() > columns.length) {
      columns = Arrays.copyOf(columns, 2 * count + row.numValues());
      values = Arrays.copyOf(values, columns.length);
    }
    for (int v = 0; v < row.numValues(); v++) {
      int attribute = row.index(v);
      if (attribute != without && row.valueSparse(v) != 0) {
        columns[count] = without >= 0 && attribute > without ? attribute - 1 : attribute;
        values[count++] = row.valueSparse(v);
      }
    }
    if (++rows == starts.length) {
      starts = Arrays.copyOf(starts, 2 * rows);
    }
    starts[rows] = count;
  }

  public SparseRows trimmed() {
    starts = Arrays.copyOf(starts, rows + 1);
    columns = Arrays.copyOf(columns, starts[rows]);
    values = Arrays.copyOf(values, starts[rows]);
    return this;
  }

  /** Appends rows whose columns, the class among them, are in rising order. */
  public static void append(Instances data, int[] starts, int[] columns, double[] values,
      double[] weights, boolean[] sparse) throws Exception {
    HeapReserve.guard(() -> {
      for (int r = 0; r < weights.length; r++) {
        Instance row = new SparseInstance(weights[r],
            Arrays.copyOfRange(values, starts[r], starts[r + 1]),
            Arrays.copyOfRange(columns, starts[r], starts[r + 1]), data.numAttributes());
        data.add(sparse[r] ? row : new DenseInstance(weights[r], row.toDoubleArray()));
      }
      return data;
    });
  }
}
