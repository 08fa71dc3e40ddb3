package weka.classifiers.lazy;

import java.util.Arrays;
import weka.core.BulkRows;
import weka.core.Instances;

/**
 * An estimate of what IB1 would answer for a training row if that row were left out. It works in
 * single precision, which is enough to compare projections and is the same on every machine.
 */
public final class LeaveOneOut {
  private static final int TILE = 16;
  private static final int BLOCK = 1024;

  /**
   * Where a column's values begin: on a cache line, if arrays do. Java runs a loop unvectorised for
   * one element and on to such a boundary, which is much of the time for columns this short.
   */
  private static final int START = 12;

  private final double[][] rows;
  private final int width;
  private final double[] centre;
  private final double[] scale;

  /** Takes complete numeric rows whose class is last. */
  public LeaveOneOut(Instances data) {
    rows = data.stream().map(BulkRows::valuesOf).toArray(double[][]::new);
    width = data.numAttributes() - 1;
    centre = new double[width];
    scale = new double[width];
    double[] low = rows[0].clone();
    double[] high = rows[0].clone();
    for (double[] row : rows) {
      for (int j = 0; j < width; j++) {
        centre[j] += row[j];
        low[j] = Math.min(low[j], row[j]);
        high[j] = Math.max(high[j], row[j]);
      }
    }
    for (int j = 0; j < width; j++) {
      centre[j] /= rows.length;
      scale[j] = high[j] - low[j] < IB1Metric.NARROWEST ? 0 : 1 / (high[j] - low[j]);
    }
  }

  /**
   * For each of some rising sizes, and then each query, returns the class of the nearest other row
   * among that many of the first references; or -1 if there is none.
   */
  public int[] labels(int[] queries, int[] references, int[] sizes) {
    float[][] asked = packed(queries, 0, queries.length);
    float[] nearest = new float[queries.length];
    Arrays.fill(nearest, Float.POSITIVE_INFINITY);
    int[] found = new int[queries.length];
    Arrays.fill(found, -1);
    int[] labels = new int[sizes.length * queries.length];
    for (int s = 0, from = 0; s < sizes.length; from = sizes[s++]) {
      for (int first = from; first < sizes[s]; first += BLOCK) {
        int end = Math.min(first + BLOCK, sizes[s]);
        float[][] block = packed(references, first, end);
        float[][] sums = new float[TILE][block[0].length];
        for (int start = 0; start < queries.length; start += TILE) {
          int count = Math.min(TILE, queries.length - start);
          measure(block, asked, start, count, sums);
          for (int q = start; q < start + count; q++) {
            int i = nearestOther(sums[q - start], nearest[q], references, first, end, queries[q]);
            if (i >= 0) {
              nearest[q] = sums[q - start][START + i];
              found[q] = (int) rows[references[first + i]][width];
            }
          }
        }
      }
      System.arraycopy(found, 0, labels, s * queries.length, queries.length);
    }
    return labels;
  }

  /** Returns scaled columns, padded with zeros to a multiple of four. */
  private float[][] packed(int[] chosen, int from, int to) {
    float[][] columns = new float[(width + 3) / 4 * 4][START + (to - from + 15) / 16 * 16];
    for (int i = from; i < to; i++) {
      double[] row = rows[chosen[i]];
      for (int j = 0; j < width; j++) {
        columns[j][START + i - from] = IB1Block.narrowed((row[j] - centre[j]) * scale[j]);
      }
    }
    return columns;
  }

  private static void measure(
      float[][] block, float[][] asked, int start, int count, float[][] sums) {
    for (int t = 0; t < count; t++) {
      Arrays.fill(sums[t], 0);
    }
    for (int j = 0; j < block.length; j += 4) {
      for (int t = 0; t < count; t++) {
        addFourSquares(block, asked, j, START + start + t, sums[t]);
      }
    }
  }

  private static void addFourSquares(
      float[][] block, float[][] asked, int j, int query, float[] sums) {
    float[] x0 = block[j];
    float[] x1 = block[j + 1];
    float[] x2 = block[j + 2];
    float[] x3 = block[j + 3];
    float y0 = asked[j][query];
    float y1 = asked[j + 1][query];
    float y2 = asked[j + 2][query];
    float y3 = asked[j + 3][query];
    for (int i = START - 1; i < sums.length; i++) {
      float d0 = x0[i] - y0;
      float d1 = x1[i] - y1;
      float d2 = x2[i] - y2;
      float d3 = x3[i] - y3;
      sums[i] = sums[i] + (d0 * d0 + d1 * d1) + (d2 * d2 + d3 * d3);
    }
  }

  private static int nearestOther(
      float[] sums, float best, int[] references, int first, int end, int own) {
    int nearest = -1;
    for (int i = 0; i < end - first; i++) {
      if (sums[START + i] < best && references[first + i] != own) {
        best = sums[START + i];
        nearest = i;
      }
    }
    return nearest;
  }
}
