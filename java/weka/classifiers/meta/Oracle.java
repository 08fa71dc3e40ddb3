package weka.classifiers.meta;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.core.BulkRandom;

/** The twin of wekarp.ensembles.oracles: a rule that sends a scaled row to one of two sides. */
final class Oracle implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int RADIUS_ROWS = 7;

  /** The features in which distance is measured, in ascending order. */
  private final int[] features;
  private final double[] point;

  /** The point across a hyperplane, or null for a sphere. */
  private final double[] otherPoint;
  private final double squaredRadius;

  private Oracle(int[] features, double[] point, double[] otherPoint, double squaredRadius) {
    this.features = features;
    this.point = point;
    this.otherPoint = otherPoint;
    this.squaredRadius = squaredRadius;
  }

  /** Returns the hyperplane midway between two rows that differ, or null if no two do. */
  static Oracle linear(Random random, double[][] rows) {
    double[] first = rows[random.nextInt(rows.length)];
    double[][] others = Arrays.stream(rows).filter(row -> differ(row, first))
        .toArray(double[][]::new);
    if (others.length == 0) {
      return null;
    }
    int[] all = IntStream.range(0, first.length).toArray();
    return new Oracle(all, first, others[random.nextInt(others.length)], 0);
  }

  /** Returns a sphere around a row, in at least half of the features. */
  static Oracle spherical(Random random, double[][] rows, boolean[] nominal) {
    int width = nominal.length;
    int fewest = (width + 1) / 2;
    int[] features = BulkRandom.sample(random, width, fewest + random.nextInt(width - fewest + 1));
    Arrays.sort(features);
    double[] centre = rows[random.nextInt(rows.length)];
    double[] distances =
        Arrays.stream(BulkRandom.sample(random, rows.length, Math.min(RADIUS_ROWS, rows.length)))
            .mapToDouble(r -> squaredDistance(rows[r], centre, features, nominal))
            .sorted().toArray();
    return new Oracle(features, centre, null, distances[distances.length / 2]);
  }

  /** Returns 0 or 1. */
  int side(double[] row, boolean[] nominal) {
    double limit =
        otherPoint == null ? squaredRadius : squaredDistance(row, otherPoint, features, nominal);
    return squaredDistance(row, point, features, nominal) <= limit ? 0 : 1;
  }

  private static boolean differ(double[] one, double[] other) {
    for (int f = 0; f < one.length; f++) {
      if (one[f] != other[f] && !(Double.isNaN(one[f]) && Double.isNaN(other[f]))) {
        return true;
      }
    }
    return false;
  }

  /** IB1's distance, with its rules for nominal and missing values. */
  private static double squaredDistance(
      double[] row, double[] point, int[] features, boolean[] nominal) {
    double sum = 0;
    for (int f : features) {
      double difference = row[f] - point[f];
      if (nominal[f]) {
        difference = difference != 0 ? 1 : 0;
      } else if (Double.isNaN(difference)) {
        double known = Double.isNaN(row[f]) ? point[f] : row[f];
        difference = Double.isNaN(known) ? 1 : known < 0.5 ? 1 - known : known;
      }
      sum += difference * difference;
    }
    return sum;
  }
}
