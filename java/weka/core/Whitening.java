package weka.core;

/**
 * The scatter of some features within classes, and the projections that undo it. It is here, not
 * in LAPACK, so that its sums are the same on every machine and with any number of threads.
 */
public final class Whitening {
  private final int width;

  /** Each class's mean less the mean of all rows, or zeros for a class that has no rows. */
  private final double[][] classMeans;

  /** The inverse of the Cholesky factor of the covariance. */
  private final double[][] inverse;

  /**
   * Takes complete numeric rows whose class is last. Each variance within classes is enlarged by
   * the share {@code ridge} of that feature's whole variance, which keeps the matrix invertible.
   */
  public Whitening(Instances data, int[] columns, double ridge) {
    width = columns.length;
    int count = data.numInstances();
    double[][] rows = new double[(count + 3) / 4 * 4][width];
    int[] labels = new int[count];
    for (int i = 0; i < count; i++) {
      double[] values = BulkRows.valuesOf(data.instance(i));
      labels[i] = (int) values[values.length - 1];
      for (int j = 0; j < width; j++) {
        rows[i][j] = values[columns[j]];
      }
    }
    centre(rows, new int[count], 1);
    double[] whole = new double[width];
    for (double[] row : rows) {
      for (int j = 0; j < width; j++) {
        whole[j] += row[j] * row[j];
      }
    }
    classMeans = centre(rows, labels, data.numClasses());
    double[][] covariance = scatter(rows);
    for (int j = 0; j < width; j++) {
      // A feature that these rows show no spread in is passed on as it is.
      covariance[j][j] += whole[j] > 1e-20 * count ? ridge * whole[j] : count;
      for (int k = 0; k <= j; k++) {
        covariance[j][k] /= count;
      }
    }
    inverse = inverseFactor(covariance);
  }

  /** Subtracts its group's mean from each row, and returns the means. */
  private double[][] centre(double[][] rows, int[] groups, int groupCount) {
    double[][] means = new double[groupCount][width];
    int[] sizes = new int[groupCount];
    for (int group : groups) {
      sizes[group]++;
    }
    for (int i = 0; i < groups.length; i++) {
      addMultiple(means[groups[i]], 1.0 / sizes[groups[i]], rows[i]);
    }
    for (int i = 0; i < groups.length; i++) {
      addMultiple(rows[i], -1, means[groups[i]]);
    }
    return means;
  }

  /** Returns the lower triangle of the sum of the rows' outer products. */
  private double[][] scatter(double[][] rows) {
    double[][] sums = new double[width][];
    for (int j = 0; j < width; j++) {
      sums[j] = new double[Math.min(width, (j + 8) / 8 * 8)];
    }
    for (int i = 0; i < rows.length; i += 4) {
      for (int j = 0; j < width; j++) {
        addProducts(sums[j], j, rows[i], rows[i + 1], rows[i + 2], rows[i + 3]);
      }
    }
    return sums;
  }

  private static void addProducts(
      double[] sums, int j, double[] r0, double[] r1, double[] r2, double[] r3) {
    double x0 = r0[j];
    double x1 = r1[j];
    double x2 = r2[j];
    double x3 = r3[j];
    for (int k = 0; k < sums.length; k++) {
      sums[k] += (x0 * r0[k] + x1 * r1[k]) + (x2 * r2[k] + x3 * r3[k]);
    }
  }

  /** Overwrites a lower triangle with its Cholesky factor, and returns that factor's inverse. */
  private double[][] inverseFactor(double[][] lower) {
    double[][] inverted = new double[width][width];
    for (int j = 0; j < width; j++) {
      for (int k = 0; k <= j; k++) {
        double rest = lower[j][k];
        for (int l = 0; l < k; l++) {
          rest -= lower[j][l] * lower[k][l];
        }
        lower[j][k] = k < j ? rest / lower[k][k] : Math.sqrt(rest);
      }
      inverted[j][j] = 1 / lower[j][j];
      for (int k = 0; k < j; k++) {
        addMultiple(inverted[j], -lower[j][k] / lower[j][j], inverted[k]);
      }
    }
    return inverted;
  }

  /** Returns the square matrix after which classes are round, one row after another. */
  public double[] matrix() {
    double[] flat = new double[width * width];
    for (int j = 0; j < width; j++) {
      System.arraycopy(inverse[j], 0, flat, j * width, width);
    }
    return flat;
  }

  /** Returns Fisher's direction for each mixture of classes; both lie one after another. */
  public double[] discriminants(double[] mixtures) {
    int outputs = mixtures.length / classMeans.length;
    double[] flat = new double[outputs * width];
    for (int output = 0; output < outputs; output++) {
      double[] contrast = new double[width];
      for (int label = 0; label < classMeans.length; label++) {
        addMultiple(contrast, mixtures[output * classMeans.length + label], classMeans[label]);
      }
      double[] direction = new double[width];
      for (int j = 0; j < width; j++) {
        double whitened = 0;
        for (int k = 0; k <= j; k++) {
          whitened += inverse[j][k] * contrast[k];
        }
        addMultiple(direction, whitened, inverse[j]);
      }
      System.arraycopy(direction, 0, flat, output * width, width);
    }
    return flat;
  }

  private static void addMultiple(double[] sums, double factor, double[] values) {
    for (int j = 0; j < sums.length; j++) {
      sums[j] += factor * values[j];
    }
  }
}
