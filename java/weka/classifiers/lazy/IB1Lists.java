package weka.classifiers.lazy;

import java.util.Arrays;

/**
 * For each row of a whole table, the rows nearest to it, with lower bounds on their distances.
 *
 * <p>A fold's ranges lie within the table's, so no distance is smaller in a fold than here. Once a
 * list's bound passes the k-th distance found, no later or unlisted row can win or tie. The bounds
 * are those of {@link IB1Scan} with every weight at 1, and each pair is screened once for both rows.
 */
final class IB1Lists {
  private static final int BLOCK = 768;
  private static final int TILE = 64;

  private final double[][] rows;
  private final int[] numeric;
  private final int[] nominal;
  private final IB1Metric metric;
  final int length;

  /** Each entry is a bound's bits and then a row. A list is a heap until all pairs are seen. */
  private final long[][] lists;

  /** The largest bound on each list. */
  private final float[] worst;
  private final float allowance;
  private final float[] shortfalls = new float[BLOCK];

  /** Takes rows with no missing number, and the metric of their own ranges. */
  IB1Lists(double[][] rows, int[] numeric, int[] nominal, IB1Metric metric, int length)
      throws InterruptedException {
    this.rows = rows;
    this.numeric = numeric;
    this.nominal = nominal;
    this.metric = metric;
    this.length = Math.min(length, rows.length);
    lists = new long[rows.length][this.length];
    worst = new float[rows.length];
    Arrays.fill(worst, Float.POSITIVE_INFINITY);
    for (long[] list : lists) {
      Arrays.fill(list, entry(Float.POSITIVE_INFINITY, 0));
    }
    double error = IB1Scan.relativeError(numeric.length + nominal.length + 4);
    allowance = Math.nextUp(
        (float) (2 * error * nominal.length + 0x1p-50 * numeric.length * (numeric.length + 64.0)));
    IB1Block[] blocks = pack(1 - error);
    float[][] sums = new float[TILE][blocks[0].size];
    for (int b = 0; b < blocks.length; b++) {
      screen(blocks[b], Arrays.copyOfRange(blocks, b, blocks.length), sums);
    }
    for (long[] list : lists) {
      Arrays.sort(list);
    }
  }

  private IB1Block[] pack(double shrink) {
    double[] centre = Arrays.stream(numeric).mapToDouble(a -> IB1Scan.centreOf(rows, a)).toArray();
    double[] span = Arrays.stream(numeric).mapToDouble(a -> 1 / metric.inverseRange[a]).toArray();
    return IB1Block.of(rows, BLOCK, numeric, nominal, centre, span, shrink);
  }

  private void screen(IB1Block own, IB1Block[] others, float[][] sums) throws InterruptedException {
    int width = own.values.length;
    float[][] coefficients = new float[own.size][width];
    for (int t = 0; t < own.size; t++) {
      for (int j = 0; j < width; j++) {
        coefficients[t][j] = -2 * own.values[j][t];
      }
    }
    try (IB1Products products = IB1Products.pay(own.size, width, own.size)
        ? new IB1Products(coefficients, own.size) : null) {
      for (IB1Block other : others) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedException();
        }
        if (products != null) {
          products.multiplyBy(other.values);
        }
        for (int first = 0; first < own.size; first += TILE) {
          int count = Math.min(TILE, own.size - first);
          for (int t = 0; t < count; t++) {
            begin(rows[own.first + first + t], other, sums[t]);
            if (products != null) {
              products.addNext(sums[t]);
            }
          }
          for (int j = 0; products == null && j < width; j += 4) {
            for (int t = 0; t < count; t++) {
              other.addFourColumns(j, coefficients[first + t], sums[t]);
            }
          }
          for (int t = 0; t < count; t++) {
            sift(own.first + first + t, own.start[first + t] - allowance, other, sums[t],
                other != own);
          }
        }
      }
    }
  }

  private void begin(double[] row, IB1Block block, float[] sums) {
    System.arraycopy(block.start, 0, sums, 0, block.size);
    for (int j = 0; j < nominal.length; j++) {
      block.addMismatches(j, row[nominal[j]], sums);
    }
  }

  private void sift(int row, float base, IB1Block block, float[] sums, boolean bothWays) {
    System.arraycopy(worst, block.first, shortfalls, 0, block.size);
    findShortfalls(sums, base, worst[row], shortfalls, block.size);
    for (int i = block.next(shortfalls, 0); i < block.size; i = block.next(shortfalls, i + 1)) {
      float bound = Math.max(0, sums[i] + base);
      offer(row, block.first + i, bound);
      if (bothWays) {
        offer(block.first + i, row, bound);
      }
    }
  }

  /** Turns each row's limit into zero, unless its bound is under that limit or the given one. */
  private static void findShortfalls(float[] sums, float base, float limit, float[] limits, int n) {
    for (int i = 0; i < n; i++) {
      float margin = sums[i] + base - Math.max(limit, limits[i]);
      limits[i] = Math.abs(margin) - margin;
    }
  }

  private void offer(int row, int neighbour, float bound) {
    if (bound >= worst[row]) {
      return;
    }
    long[] heap = lists[row];
    long added = entry(bound, neighbour);
    int at = 0;
    for (int child = 1; child < length; at = child, child = 2 * at + 1) {
      child += child + 1 < length ? (int) (heap[child] - heap[child + 1] >>> 63) : 0;
      if (heap[child] <= added) {
        break;
      }
      heap[at] = heap[child];
    }
    heap[at] = added;
    worst[row] = boundOf(heap[0]);
  }

  private static long entry(float bound, int row) {
    return (long) Float.floatToRawIntBits(bound) << 32 | row;
  }

  private static float boundOf(long entry) {
    return Float.intBitsToFloat((int) (entry >>> 32));
  }

  /** Measures a row's list, less the rows of position -1, and returns whether that settles it. */
  boolean settle(IB1Query query, int row, int[] positions) {
    double slack = slack(query);
    for (long entry : lists[row]) {
      if (boundOf(entry) - slack > query.limit) {
        return true;
      }
      int other = (int) entry;
      if (positions[other] >= 0) {
        query.consider(rows[other], positions[other]);
      }
    }
    if (length < rows.length) {
      query.forgetNeighbours();
    }
    return length == rows.length;
  }

  /** The most that the bounds owe to attributes which count for less in the query's metric. */
  private double slack(IB1Query query) {
    double slack = 0;
    for (int a : numeric) {
      double inverse = query.metric.inverseRange[a];
      if (inverse < metric.inverseRange[a]) {
        double reach = inverse > 0 ? 1 : metric.inverseRange[a]
            * (Math.abs(query.values[a] - query.metric.min[a]) + IB1Metric.NARROWEST);
        slack += 1.001 * reach * reach;
      }
    }
    return slack;
  }
}
