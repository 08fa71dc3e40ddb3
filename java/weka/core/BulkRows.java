package weka.core;

import java.util.ArrayList;
import java.util.Arrays;

/** Moves whole tables between flat arrays and Instances, so that Python makes no call per row. */
public final class BulkRows {
  private BulkRows() {}

  /** Opens a dense row's array, which WEKA copies before any change, for reading in place. */
  private static final class Opened extends DenseInstance {
    private static final long serialVersionUID = 1L;

    Opened(Instance row) {
      super(row);
    }

    double[] values() {
      return m_AttValues;
    }
  }

  /** Returns all of a row's values, not to be changed. Copies of a dense row give one array. */
  public static double[] valuesOf(Instance row) {
    return row.getClass() == DenseInstance.class ? new Opened(row).values() : row.toDoubleArray();
  }

  /** Returns an empty table. A kind is one of Attribute's type constants. */
  public static Instances header(String relation, String[] names, int[] kinds, String[][] labels,
      double[] weights, String[] dateFormats, int classIndex) {
    ArrayList<Attribute> attributes = new ArrayList<>(names.length);
    for (int a = 0; a < names.length; a++) {
      Attribute attribute;
      if (kinds[a] == Attribute.NOMINAL) {
        attribute = new Attribute(names[a], Arrays.asList(labels[a]));
      } else if (kinds[a] == Attribute.DATE) {
        attribute = new Attribute(names[a], dateFormats[a].isEmpty() ? null : dateFormats[a]);
      } else if (kinds[a] == Attribute.STRING) {
        attribute = new Attribute(names[a], true);
        for (String text : labels[a]) {
          attribute.addStringValue(text);
        }
      } else {
        attribute = new Attribute(names[a]);
      }
      attribute.setWeight(weights[a]);
      attributes.add(attribute);
    }
    Instances header = new Instances(relation, attributes, 0);
    header.setClassIndex(classIndex);
    return header;
  }

  /** Appends rows whose features lie one row after another in a flat array. */
  public static void append(Instances data, double[] features, double[] target, double[] weights,
      boolean[] sparse) throws Exception {
    HeapReserve.guard(() -> appended(data, features, target, weights, sparse));
  }

  private static Instances appended(
      Instances data, double[] features, double[] target, double[] weights, boolean[] sparse) {
    int width = data.numAttributes() - 1;
    int classIndex = data.classIndex();
    for (int i = 0; i < target.length; i++) {
      double[] values = new double[width + 1];
      System.arraycopy(features, i * width, values, 0, classIndex);
      values[classIndex] = target[i];
      System.arraycopy(
          features, i * width + classIndex, values, classIndex + 1, width - classIndex);
      data.add(sparse[i]
          ? new SparseInstance(weights[i], values) : new DenseInstance(weights[i], values));
    }
    return data;
  }

  /** Returns the chosen rows, which share their values with the originals. */
  public static Instances take(Instances data, int[] rows) {
    Instances taken = new Instances(data, rows.length);
    for (int row : rows) {
      taken.add(data.instance(row));
    }
    return taken;
  }

  /**
   * Returns the rows with every weight at 1, for a test of capabilities. A classifier that claimed
   * to handle weights instead would stop bagging and boosting from resampling for it.
   */
  public static Instances unweighted(Instances data) {
    if (data.allInstanceWeightsIdentical() && data.allAttributeWeightsIdentical()
        && (data.isEmpty() || data.instance(0).weight() == 1) && data.attribute(0).weight() == 1) {
      return data;
    }
    Instances copy = new Instances(data);
    copy.forEach(row -> row.setWeight(1));
    for (int a = 0; a < copy.numAttributes(); a++) {
      if (copy.attribute(a).weight() != 1) {
        copy.setAttributeWeight(a, 1);
      }
    }
    return copy;
  }

  /** Returns the features of rows [from, to), one row after another. */
  public static double[] features(Instances data, int from, int to) {
    int width = data.numAttributes() - 1;
    int classIndex = data.classIndex();
    double[] flat = new double[(to - from) * width];
    for (int i = 0; i < to - from; i++) {
      double[] values = valuesOf(data.instance(from + i));
      System.arraycopy(values, 0, flat, i * width, classIndex);
      System.arraycopy(values, classIndex + 1, flat, i * width + classIndex, width - classIndex);
    }
    return flat;
  }

  public static double[] weights(Instances data) {
    double[] weights = new double[data.numInstances()];
    Arrays.setAll(weights, i -> data.instance(i).weight());
    return weights;
  }

  public static boolean[] sparseFlags(Instances data) {
    boolean[] sparse = new boolean[data.numInstances()];
    for (int i = 0; i < sparse.length; i++) {
      sparse[i] = data.instance(i) instanceof SparseInstance;
    }
    return sparse;
  }

  public static String[] labels(Attribute attribute) {
    String[] labels = new String[attribute.numValues()];
    Arrays.setAll(labels, attribute::value);
    return labels;
  }
}
