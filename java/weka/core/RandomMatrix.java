package weka.core;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/**
 * A member's projection, as a function of its seed. It is drawn and applied in blocks, which are
 * kept only if they are small. Saved models hold its fields, and depend on the order of its draws.
 */
public final class RandomMatrix implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int BLOCK_ENTRIES = 1 << 20;

  private final int seed;
  private final String distribution;
  private final int outputs;
  private final int inputs;
  private final long mostKept;

  /** Of each column of a dense matrix, before it is scaled. */
  private transient double[] lengths;
  private transient List<Block> kept;

  private interface Block {
    /** Adds its share of the product to each row's sums. */
    void addTo(double[][] sums, Instances rows);
  }

  public RandomMatrix(int seed, String distribution, int outputs, int inputs, long mostKept) {
    this.seed = seed;
    this.distribution = distribution;
    this.outputs = outputs;
    this.inputs = inputs;
    this.mostKept = mostKept;
  }

  /** Projects complete numeric features into a table like header: the outputs, then the class. */
  public synchronized Instances apply(Instances rows, Instances header) {
    double[][] sums = new double[rows.numInstances()][outputs + 1];
    if (kept == null && density() * outputs * inputs <= mostKept) {
      List<Block> blocks = new ArrayList<>();
      draw(blocks::add);
      kept = blocks;
    }
    if (kept != null) {
      kept.forEach(block -> block.addTo(sums, rows));
    } else if (!rows.isEmpty()) {
      draw(block -> block.addTo(sums, rows));
    }
    return OrderedProjection.asRows(sums, rows, header);
  }

  /** Returns a dense matrix, one row after another. */
  public synchronized double[] entries() {
    double[] entries = new double[Math.multiplyExact(outputs, inputs)];
    drawRows(generator(), entries, outputs);
    return entries;
  }

  /** Returns a sparse matrix's entries as rows, columns and signs, in threes. */
  public int[] sparseEntries() {
    List<SparseBlock> blocks = new ArrayList<>();
    drawSparse(blocks::add);
    int[] entries = new int[3 * blocks.stream().mapToInt(block -> block.count).sum()];
    int at = 0;
    for (SparseBlock block : blocks) {
      for (int j = 0; j < block.width; j++) {
        for (int k = block.starts[j]; k < block.starts[j + 1]; k++) {
          entries[at++] = block.entries[k] >> 1;
          entries[at++] = block.first + j;
          entries[at++] = 1 - 2 * (block.entries[k] & 1);
        }
      }
    }
    return entries;
  }

  /** The size of a sparse matrix's entries, with which it keeps distances on average. */
  public double sparseSize() {
    return 1 / Math.sqrt(density() * outputs);
  }

  private double density() {
    return distribution.equals("sparse") ? 1 / Math.sqrt(inputs)
        : distribution.equals("achlioptas") ? 1 / 3.0 : 1;
  }

  private Random generator() {
    Random random = new UnsharedRandom(seed);
    random.nextInt(); // That was the seed of the member's base.
    return random;
  }

  private void draw(Consumer<Block> each) {
    if (distribution.equals("sparse") || distribution.equals("achlioptas")) {
      drawSparse(each::accept);
      return;
    }
    Random random = generator();
    int step = Math.min(outputs, Math.max(BLOCK_ENTRIES / inputs, 16));
    double[] entries = new double[step * inputs];
    for (int first = 0; first < outputs; first += step) {
      int count = Math.min(step, outputs - first);
      int offset = first;
      drawRows(random, entries, count);
      OrderedProjection part = new OrderedProjection(entries, count, inputs, null);
      each.accept((sums, rows) -> part.sumInto(sums, offset, rows));
    }
  }

  /** Draws the next rows of a dense matrix, whose columns have unit length. */
  private void drawRows(Random random, double[] entries, int count) {
    for (int k = 0; k < count * inputs; k++) {
      entries[k] = nextEntry(random);
    }
    if (lengths == null) {
      // Only a matrix of several blocks has to be drawn a second time for this.
      Random again = generator();
      double[] squares = new double[inputs];
      for (int i = 0; i < outputs; i++) {
        stopIfInterrupted();
        for (int j = 0; j < inputs; j++) {
          double entry = count == outputs ? entries[i * inputs + j] : nextEntry(again);
          squares[j] += entry * entry;
        }
      }
      lengths = Arrays.stream(squares).map(Math::sqrt).toArray();
    }
    stopIfInterrupted();
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < inputs; j++) {
        entries[i * inputs + j] /= lengths[j];
      }
    }
  }

  private double nextEntry(Random random) {
    return distribution.charAt(0) == 'g' ? random.nextGaussian() : random.nextBoolean() ? 1 : -1;
  }

  /** Goes down one column after another, drawing the gap to the next entry and then its sign. */
  private void drawSparse(Consumer<SparseBlock> each) {
    Random random = generator();
    double logOfZero = StrictMath.log1p(-density());
    int step = (int) Math.max(1, Math.min(inputs, BLOCK_ENTRIES / (density() * outputs)));
    long row = gap(random, logOfZero);
    for (int first = 0; first < inputs; first += step) {
      stopIfInterrupted();
      SparseBlock block = new SparseBlock(first, Math.min(step, inputs - first), sparseSize());
      for (int j = 0; j < block.width; j++, row -= outputs) {
        for (; row < outputs; row += 1 + gap(random, logOfZero)) {
          block.add(2 * (int) row + (random.nextBoolean() ? 0 : 1));
        }
        block.starts[j + 1] = block.count;
      }
      each.accept(block);
    }
  }

  private static long gap(Random random, double logOfZero) {
    return (long) (StrictMath.log(1 - random.nextDouble()) / logOfZero);
  }

  private static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new IllegalStateException("interrupted");
    }
  }

  /** Some columns of a sparse matrix. An entry is twice its row, plus 1 if it is negative. */
  private static final class SparseBlock implements Block {
    final int first;
    final int width;
    final int[] starts;
    final double size;
    int[] entries = new int[256];
    int count;

    SparseBlock(int first, int width, double size) {
      this.first = first;
      this.width = width;
      this.size = size;
      starts = new int[width + 1];
    }

    void add(int entry) {
      if (count == entries.length) {
        entries = Arrays.copyOf(entries, 2 * count);
      }
      entries[count++] = entry;
    }

    @Override
    public void addTo(double[][] sums, Instances rows) {
      int classIndex = rows.classIndex();
      for (int r = 0; r < sums.length; r++) {
        Instance row = rows.instance(r);
        double[] own = sums[r];
        for (int v = 0; v < row.numValues(); v++) {
          int attribute = row.index(v);
          int j = (attribute < classIndex ? attribute : attribute - 1) - first;
          double value = row.valueSparse(v) * size;
          if (value != 0 && attribute != classIndex && j >= 0 && j < width) {
            for (int k = starts[j]; k < starts[j + 1]; k++) {
              own[entries[k] >> 1] += value * (1 - 2 * (entries[k] & 1));
            }
          }
        }
      }
    }
  }

  /** The sequence that java.util.Random specifies, without its cost of being safe for threads. */
  private static final class UnsharedRandom extends Random {
    private static final long serialVersionUID = 1L;
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long MASK = (1L << 48) - 1;

    private long state;
    private double spare = Double.NaN;

    UnsharedRandom(int seed) {
      state = (seed ^ MULTIPLIER) & MASK;
    }

    @Override
    protected int next(int bits) {
      state = (state * MULTIPLIER + 11) & MASK;
      return (int) (state >>> (48 - bits));
    }

    @Override
    public double nextGaussian() {
      double drawn = spare;
      spare = Double.NaN;
      while (Double.isNaN(drawn)) {
        double x = 2 * nextDouble() - 1;
        double y = 2 * nextDouble() - 1;
        double square = x * x + y * y;
        if (square < 1 && square != 0) {
          double factor = StrictMath.sqrt(-2 * StrictMath.log(square) / square);
          drawn = x * factor;
          spare = y * factor;
        }
      }
      return drawn;
    }
  }
}
