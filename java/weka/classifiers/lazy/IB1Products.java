package weka.classifiers.lazy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The scan's dot products, from a BLAS that the host program lends. They only screen rows, under a
 * bound that holds for any order of summation, so no answer depends on them.
 */
public final class IB1Products implements AutoCloseable {
  public interface Multiplier {
    /** Memory holds floats, by rows: an m x k matrix, a k x n one, and room for their product. */
    void multiply(ByteBuffer memory, int m, int k, int n);
  }

  /** Below these, the copies and the call cost more than BLAS saves. */
  private static final int FEWEST_COLUMNS = 24;
  private static final int FEWEST_QUERIES = 16;
  private static final int FEWEST_PRODUCTS = 1 << 22;

  /** This keeps the memory to 64 MB. */
  private static final int MOST_COLUMNS = 8192;

  /** Native memory is slow to get and to free, so it is used again. */
  private static final Queue<ByteBuffer> SPARE = new ConcurrentLinkedQueue<>();

  private static volatile Multiplier lent;

  private final Multiplier multiplier = lent;
  private final int queries;
  private final int width;
  private final ByteBuffer memory;
  private final FloatBuffer floats;
  private final float[] line;
  private int rows;

  /** Lends a multiplier to every search, or withdraws it if null; returns the one before. */
  public static Multiplier lend(Multiplier multiplier) {
    Multiplier before = lent;
    lent = multiplier;
    return before;
  }

  static boolean pay(int queries, int width, int rows) {
    return lent != null && queries >= FEWEST_QUERIES && width >= FEWEST_COLUMNS
        && width <= MOST_COLUMNS && (long) queries * width * rows >= FEWEST_PRODUCTS;
  }

  IB1Products(float[][] coefficients, int mostRows) {
    queries = coefficients.length;
    width = coefficients[0].length;
    line = new float[mostRows];
    int bytes = Float.BYTES * (queries * width + (width + queries) * mostRows);
    ByteBuffer spare = SPARE.poll();
    memory = spare != null && spare.capacity() >= bytes ? spare
        : ByteBuffer.allocateDirect(2 * Integer.highestOneBit(bytes));
    floats = memory.order(ByteOrder.nativeOrder()).asFloatBuffer();
    for (float[] query : coefficients) {
      floats.put(query);
    }
  }

  void multiplyBy(float[][] columns) {
    rows = columns[0].length;
    floats.position(queries * width);
    for (float[] column : columns) {
      floats.put(column);
    }
    multiplier.multiply(memory, queries, width, rows);
  }

  /** Adds the next query's products with the rows. */
  void addNext(float[] sums) {
    floats.get(line, 0, rows);
    for (int i = 0; i < rows; i++) {
      sums[i] += line[i];
    }
  }

  @Override
  public void close() {
    SPARE.add(memory);
  }
}
