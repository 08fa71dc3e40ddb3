package weka.classifiers.lazy;

import java.util.Arrays;
import java.util.List;

/**
 * Screens all training rows in single precision, and measures exactly those that could be nearest.
 *
 * <p>A numeric value x is stored as z = (x - centre) / span, with its column's median and training
 * range, so |z| is at most 1. Under the ranges in force, a column has the weight
 * w = (span / range)^2, at most 1, and the squared distance from a query y to a row is
 *
 * <pre>  D = N + Q - 2 sum(w y z),  where  N = sum(w z^2)  and  Q = sum(w y^2).</pre>
 *
 * The weights go into the query's coefficients, so widening a range changes only N.
 *
 * <p><b>Error bound.</b> With A attributes, summed in any order, a term passes through at most 1.25
 * A + 8 roundings of relative size u = 2^-24, and as |2 w y z| &le; w y^2 + w z^2 the terms'
 * magnitudes add up to at most 2 (N + Q). The screen is therefore within g (N + Q) of D, for g = (3
 * A + 40) u. A nominal column, or one with a missing value, adds a term of size m, and 2 g m to the
 * bound. An absolute allowance covers what is lost in double precision: in updating N, in flushing
 * tiny values to zero, and in IB1's own arithmetic. A row is skipped only if its lower bound
 * exceeds the upper bounds of k others.
 */
final class IB1Scan {
  /** Queries that share one pass over the columns. */
  private static final int TILE = 32;

  /** Rows at a time, so that four columns stay in the first-level cache. */
  private static final int BLOCK = 1536;

  private static final int CENTRE_SAMPLE = 15;
  private static final int SHORTLIST = 30;
  private static final int UNMARKED = 128;

  /** One query's coefficients, and the rows that may yet prove nearest to it. */
  private final class Screen {
    final IB1Query query;
    final float[] coefficients = new float[paddedWidth];

    /** The columns whose weights this query changed, and by how much. */
    int[] reweighed = {};
    double[] changes;

    boolean incomplete;

    /** A row's distance lies between sum + below and sum + above + 2 g N. */
    double below;
    double above;

    /** The k least upper bounds so far, in order, and the best bound on the k-th distance. */
    final double[] upperBounds;
    double bound;

    final int[] shortlist;
    final double[] lowerBounds;
    int listed;

    Screen(IB1Query query) {
      this.query = query;
      bound = query.limit;
      upperBounds = new double[query.k];
      Arrays.fill(upperBounds, Double.POSITIVE_INFINITY);
      shortlist = new int[SHORTLIST + 2 * query.k];
      lowerBounds = new double[shortlist.length];
      if (query.metric != weighedBy) {
        takeWeights();
      }
      double norm = 0;
      double irregular = nominal.length;
      for (int j = 0; j < numeric.length; j++) {
        double offset = offset(j);
        norm += offset * offset;
        coefficients[j] = IB1Block.narrowed(-2 * offset * span[j] * inverseRange(j));
        if (Double.isNaN(query.values[numeric[j]])) {
          incomplete = true;
          irregular += 2;
        } else if (hasHoles[j]) {
          irregular += square(IB1Metric.gap(query.scaled[numeric[j]])) + offset * offset;
        }
      }
      double allowance = 0x1p-50 * numeric.length * (numeric.length + reweighings + 64.0);
      double error = relativeError * (norm + 2 * irregular) + allowance;
      below = norm - error;
      above = norm + error;
    }

    private double inverseRange(int j) {
      return query.metric.inverseRange[numeric[j]];
    }

    /** The query's distance from a column's centre, in ranges; zero if either is missing. */
    private double offset(int j) {
      double offset = (query.values[numeric[j]] - centre[j]) * inverseRange(j);
      return Double.isNaN(offset) ? 0 : offset;
    }

    private void takeWeights() {
      reweighed = new int[numeric.length];
      changes = new double[numeric.length];
      int count = 0;
      for (int j = 0; j < numeric.length; j++) {
        double weight = square(span[j] * inverseRange(j));
        // The first metric's weights are within rounding of 1 unless a range has really grown.
        if (Math.abs(weight - weights[j]) > 0x1p-48 * weight) {
          reweighed[count] = j;
          changes[count++] = weight - weights[j];
          weights[j] = weight;
        }
      }
      reweighed = Arrays.copyOf(reweighed, count);
      reweighings += count;
      weighedBy = query.metric;
    }

    /** Starts the sums from N and the terms that are no part of the dot product. */
    void begin(IB1Block block, float[] sums) {
      block.reweigh(reweighed, changes);
      System.arraycopy(block.start, 0, sums, 0, block.size);
      for (int j = 0; j < nominal.length; j++) {
        block.addMismatches(j, query.values[nominal[j]], sums);
      }
      for (int j = 0; (incomplete || anyHoles) && j < numeric.length; j++) {
        if (Double.isNaN(query.values[numeric[j]])) {
          addGaps(block, j, sums);
        } else if (hasHoles[j]) {
          float term = (float) (square(IB1Metric.gap(query.scaled[numeric[j]])) - square(offset(j)));
          for (int i : block.holes[j]) {
            sums[i] += term;
          }
        }
      }
    }

    /** Replaces a column's share of N by the gaps between its rows and the query's missing value. */
    private void addGaps(IB1Block block, int j, float[] sums) {
      double middle = Double.isNaN(centre[j]) ? 0 : query.metric.scaled(centre[j], numeric[j]);
      double stretch = span[j] * inverseRange(j);
      float[] column = block.values[j];
      for (int i = 0; i < block.size; i++) {
        double offset = column[i] * stretch;
        sums[i] += (float) (square(IB1Metric.gap(middle + offset)) - offset * offset);
      }
      float rest = (float) (1 - square(IB1Metric.gap(middle)));
      for (int i : block.holes[j]) {
        sums[i] += rest;
      }
    }

    /** Lists the rows whose sums leave them a chance. */
    void sift(IB1Block block, float[] sums, float[] start) {
      float limit = limit();
      // The first rows bring the limit down, so that few of the others are marked.
      int unmarked = block.first == 0 ? Math.min(block.size, UNMARKED * query.k) : 0;
      for (int i = 0; i < unmarked; i++) {
        limit = sums[i] > limit ? limit : list(block.first + i, sums[i], start[i]);
      }
      mark(sums, Math.nextUp(limit), marks, block.size);
      for (int i = block.next(marks, unmarked); i < block.size; i = block.next(marks, i + 1)) {
        limit = sums[i] > limit ? limit : list(block.first + i, sums[i], start[i]);
      }
    }

    /** Returns the limit on the sums of later rows. */
    private float list(int row, float sum, float start) {
      if (listed == shortlist.length) {
        makeRoom();
      }
      query.noteContender(row);
      shortlist[listed] = row;
      lowerBounds[listed++] = sum + below;
      tighten(sum + above + spread * start);
      return limit();
    }

    private void tighten(double upperBound) {
      int last = upperBounds.length - 1;
      if (upperBound < upperBounds[last]) {
        int at = last;
        for (; at > 0 && upperBounds[at - 1] > upperBound; at--) {
          upperBounds[at] = upperBounds[at - 1];
        }
        upperBounds[at] = upperBound;
        bound = Math.min(bound, upperBounds[last]);
      }
    }

    /** Drops the rows that the bound has since ruled out, and measures the rest if they are many. */
    private void makeRoom() {
      int kept = 0;
      for (int n = 0; n < listed; n++) {
        shortlist[kept] = shortlist[n];
        lowerBounds[kept] = lowerBounds[n];
        kept += lowerBounds[n] <= bound ? 1 : 0;
      }
      listed = kept;
      if (listed > shortlist.length - SHORTLIST / 2) {
        measureListed();
      }
    }

    private float limit() {
      return Math.nextUp((float) (bound - below));
    }

    /** Later rows on the list tend to be nearer, and a near row cuts the others' measuring short. */
    void measureListed() {
      for (; listed > 0; listed--) {
        if (lowerBounds[listed - 1] <= bound) {
          query.consider(rows[shortlist[listed - 1]], shortlist[listed - 1]);
          bound = Math.min(bound, query.limit);
        }
      }
    }
  }

  private final double[][] rows;
  private final int[] numeric;
  private final int[] nominal;
  private final double[] span;
  private final double[] centre;
  private final int paddedWidth;
  private final IB1Block[] blocks;
  private final boolean[] hasHoles;
  private boolean anyHoles;

  /** g, and the factor that turns a starting sum N (1 - g) into 2 g N. */
  private final double relativeError;
  private final double spread;

  /** The weights that the blocks' norms hold, or will once the queries in hand are done. */
  private final double[] weights;
  private IB1Metric weighedBy;
  private long reweighings;

  private final float[][] sums = new float[TILE][];
  private final float[] marks = new float[BLOCK];

  IB1Scan(double[][] rows, int[] numeric, int[] nominal, double[] span) {
    this.rows = rows;
    this.numeric = numeric;
    this.nominal = nominal;
    this.span = span;
    relativeError = relativeError(numeric.length + nominal.length);
    spread = 2 * relativeError / (1 - relativeError);
    centre = new double[numeric.length];
    Arrays.setAll(centre, j -> centreOf(rows, numeric[j]));
    weights = new double[numeric.length];
    Arrays.fill(weights, 1);
    hasHoles = new boolean[numeric.length];
    blocks = IB1Block.of(rows, BLOCK, numeric, nominal, centre, span, 1 - relativeError);
    for (IB1Block block : blocks) {
      for (int j = 0; j < numeric.length; j++) {
        hasHoles[j] |= block.holes[j].length > 0;
        anyHoles |= hasHoles[j];
      }
    }
    paddedWidth = blocks[0].values.length;
  }

  static double relativeError(int attributes) {
    return (3.0 * attributes + 40) * 0x1p-24;
  }

  /** Any value of the column would do; a central one keeps N, and so the bound, small. */
  static double centreOf(double[][] rows, int attribute) {
    double[] sample = new double[CENTRE_SAMPLE];
    int count = 0;
    for (int k = 0; k < CENTRE_SAMPLE; k++) {
      double value = rows[(int) ((long) k * rows.length / CENTRE_SAMPLE)][attribute];
      if (!Double.isNaN(value)) {
        sample[count++] = value;
      }
    }
    if (count == 0) {
      return Arrays.stream(rows).mapToDouble(row -> row[attribute])
          .filter(value -> !Double.isNaN(value)).findFirst().orElse(Double.NaN);
    }
    Arrays.sort(sample, 0, count);
    return sample[count / 2];
  }

  void findNearest(List<IB1Query> queries) {
    Screen[] screens = new Screen[queries.size()];
    Arrays.setAll(screens, t -> new Screen(queries.get(t)));
    if (IB1Products.pay(screens.length, paddedWidth, blocks[0].size)) {
      screenWithBlas(screens);
    } else {
      for (int first = 0; first < screens.length; first += TILE) {
        screen(Arrays.copyOfRange(screens, first, Math.min(first + TILE, screens.length)));
      }
    }
    for (Screen screen : screens) {
      screen.measureListed();
    }
  }

  private void screen(Screen[] tile) {
    float[][] starts = new float[tile.length][];
    for (IB1Block block : blocks) {
      for (int t = 0; t < tile.length; t++) {
        tile[t].begin(block, sums(t));
        starts[t] = block.start;
      }
      for (int j = 0; j < paddedWidth; j += 4) {
        for (int t = 0; t < tile.length; t++) {
          block.addFourColumns(j, tile[t].coefficients, sums[t]);
        }
      }
      for (int t = 0; t < tile.length; t++) {
        tile[t].sift(block, sums[t], starts[t]);
      }
    }
  }

  private void screenWithBlas(Screen[] screens) {
    float[][] coefficients = new float[screens.length][];
    Arrays.setAll(coefficients, t -> screens[t].coefficients);
    float[] sum = sums(0);
    try (IB1Products products = new IB1Products(coefficients, blocks[0].size)) {
      for (IB1Block block : blocks) {
        products.multiplyBy(block.values);
        for (Screen screen : screens) {
          screen.begin(block, sum);
          products.addNext(sum);
          screen.sift(block, sum, block.start);
        }
      }
    }
  }

  private float[] sums(int t) {
    if (sums[t] == null) {
      sums[t] = new float[blocks[0].size];
    }
    return sums[t];
  }

  /** Gives a row the mark zero, unless its sum is under the limit. */
  private static void mark(float[] sums, float limit, float[] marks, int count) {
    for (int i = 0; i < count; i++) {
      float margin = sums[i] - limit;
      marks[i] = Math.abs(margin) - margin;
    }
  }

  private static double square(double value) {
    return value * value;
  }
}
