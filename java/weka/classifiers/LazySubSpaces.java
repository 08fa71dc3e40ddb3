package weka.classifiers;

import java.util.Arrays;
import java.util.Random;
import weka.classifiers.lazy.FastIB1;
import weka.classifiers.lazy.IBk;
import weka.classifiers.meta.FilteredClassifier;
import weka.classifiers.meta.RandomSubSpace;
import weka.core.BulkRows;
import weka.core.DenseInstance;
import weka.core.Instances;

/**
 * Trains RandomSubSpace over IB1 or IBk to the very model that WEKA would make, without putting
 * every row through a filter for each member. WEKA draws the subspaces and sets up the filters on
 * one row, and then each base learns again from all of them.
 */
final class LazySubSpaces {
  /** Rows at a time, so that all members copy from them while they are in the cache. */
  private static final int BLOCK = 64;

  private LazySubSpaces() {}

  /** Returns whether a learner only stores its rows: it draws nothing, and changes none. */
  static boolean isLazy(Classifier learner) {
    return learner instanceof FastIB1 || learner.getClass() == IBk.class;
  }

  /** Unequal weights would make WEKA resample, and sparse rows must stay sparse. */
  static boolean suit(Classifier learner, Instances rows) {
    return learner.getClass() == RandomSubSpace.class
        && isLazy(((RandomSubSpace) learner).getClassifier())
        && !rows.isEmpty() && rows.numAttributes() > 1 && BulkRows.unweighted(rows) == rows
        && rows.stream().allMatch(row -> row.getClass() == DenseInstance.class);
  }

  static void train(RandomSubSpace ensemble, Instances rows) throws Exception {
    ensemble.buildClassifier(new FirstRow(rows));
    Classifier[] built = ((IteratedSingleClassifierEnhancer) ensemble).m_Classifiers;
    FilteredClassifier[] members = Arrays.copyOf(built, built.length, FilteredClassifier[].class);
    Instances[] subspaces = new Instances[members.length];
    int[][] kept = new int[members.length][];
    for (int m = 0; m < members.length; m++) {
      Instances header = new Instances(members[m].getFilter().getOutputFormat(), rows.size());
      subspaces[m] = header;
      kept[m] = new int[header.numAttributes()];
      Arrays.setAll(kept[m], a -> rows.attribute(header.attribute(a).name()).index());
    }
    for (int first = 0; first < rows.size(); first += BLOCK) {
      FittedModel.stopIfInterrupted();
      for (int m = 0; m < members.length; m++) {
        for (int i = first; i < Math.min(first + BLOCK, rows.size()); i++) {
          subspaces[m].add(new DenseInstance(1, chosen(BulkRows.valuesOf(rows.get(i)), kept[m])));
        }
      }
    }
    for (int m = 0; m < members.length; m++) {
      members[m].getClassifier().buildClassifier(subspaces[m]);
    }
  }

  private static double[] chosen(double[] row, int[] attributes) {
    if (attributes.length == row.length) {
      return row; // As Remove does, when it removes nothing.
    }
    double[] values = new double[attributes.length];
    for (int a = 0; a < values.length; a++) {
      values[a] = row[attributes[a]];
    }
    return values;
  }

  /** A table's first row, which seeds generators as the whole table would. */
  private static final class FirstRow extends Instances {
    private static final long serialVersionUID = 1L;

    private final Instances whole;

    FirstRow(Instances whole) {
      super(whole, 0, 1);
      this.whole = whole;
    }

    @Override
    public Random getRandomNumberGenerator(long seed) {
      return whole.getRandomNumberGenerator(seed);
    }
  }
}
