package weka.classifiers.lazy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import weka.classifiers.lazy.IB1Metric.Rules;
import weka.core.BulkRows;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/**
 * One tree and one set of neighbour lists for all the folds and bagged members of a table.
 *
 * <p>A learner may use them when its training rows and queries are the table's own arrays, which
 * WEKA copies before any change. Nothing is built until one asks and the work would be repaid.
 */
public final class IB1Shared {
  /** Bagging asks its members on new threads. */
  private static final ThreadLocal<Loan> LENT = new InheritableThreadLocal<>();

  /** For fewer queries, finding the training rows in the table costs more than it saves. */
  private static final int FEWEST_QUERIES = 8;

  /** Lists that run out for many of this many queries cost more than they save, as on Madelon. */
  private static final int FAIR_TRIAL = 100;

  /** The lists cost as much as scanning this share of all ordered pairs of rows. */
  private static final double LISTS_COST = 0.6;

  /** A bootstrap lacks more of a row's neighbours, and its narrower ranges loosen the bounds. */
  private static final int LIST = 8;
  private static final int LIST_FOR_SAMPLES = 64;

  /** IBk's lists are long enough for the usual values of k, so that a sweep builds them once. */
  private static final int LIST_FOR_IBK = 32;
  private static final int LONGEST_LIST = 256;

  /**
   * A guess at the next answer of {@link #numbersOf}: the rows that were last learnt from or
   * numbered. Checking a guess is quicker than looking up.
   */
  private static volatile int[] lastNumbers = {};

  private final Instances table;
  private final int folds;

  /** Pairs of rows that searches have scanned so far, or the like in visits to the tree. */
  private final AtomicLong spent = new AtomicLong();
  private final AtomicLong byLists = new AtomicLong();
  private final AtomicLong byTree = new AtomicLong();

  private Map<double[], Integer> numbers;
  private double[][] rows;
  private boolean[] isNominal;
  private int[] numeric;
  private IB1Metric metric;
  private double[] span;
  private volatile boolean treePays;

  /** The needs, as {@link #lengthFor} gives them, for which the lists have not paid. */
  private final Set<Integer> unpaid = new HashSet<>();
  private IB1Tree tree;
  private IB1Lists lists;

  /** Takes the table, and the number of folds that are expected to search it. */
  public IB1Shared(Instances table, int folds) {
    this.table = table;
    this.folds = folds;
  }

  /** Returns how many queries the lists, and how many the tree, have answered. */
  public long[] answered() {
    return new long[] {byLists.get(), byTree.get()};
  }

  /** Takes the numbers of the rows that a learner is trained on. Wrong ones only cost time. */
  public void expect(int[] training) {
    lastNumbers = training;
  }

  /** Does work in which a learner may be asked about copies of some of the table's rows. */
  public <T> T during(Instances originals, Instances copies, Callable<T> work) throws Exception {
    LENT.set(new Loan(originals, copies));
    try {
      return work.call();
    } finally {
      LENT.remove();
    }
  }

  /** Returns a search among these training rows, or null if this thread shares none for them. */
  static Fold foldOf(List<double[]> training, IB1Metric own, int queries, int k)
      throws InterruptedException {
    Loan loan = queries < FEWEST_QUERIES ? null : LENT.get();
    return loan == null ? null : loan.foldOf(training, own, queries, k);
  }

  /** Returns whether the table can be indexed: it is dense, and no number is missing or vast. */
  private synchronized boolean open() {
    if (numbers != null) {
      return metric != null;
    }
    numbers = new IdentityHashMap<>(table.numInstances());
    if (table.numAttributes() > IB1Search.MOST_ATTRIBUTES
        || !table.stream().allMatch(row -> row.getClass() == DenseInstance.class)) {
      return false;
    }
    rows = table.stream().map(BulkRows::valuesOf).toArray(double[][]::new);
    isNominal = FastIB1.nominalIn(table);
    numeric = IB1Search.numeric(isNominal);
    if (!IB1Search.allComplete(rows, numeric)) {
      return false;
    }
    for (int i = 0; i < rows.length; i++) {
      numbers.putIfAbsent(rows[i], i);
    }
    double[][] ranges = IB1Metric.ranges(Arrays.asList(rows), isNominal);
    // IBk counts narrow ranges too, which only adds to a distance, so these bounds serve both.
    IB1Metric whole = new IB1Metric(Rules.IB1, isNominal, table.classIndex(), ranges[0], ranges[1]);
    span = whole.spans(numeric);
    treePays = IB1Tree.mayPay(rows.length, numeric.length, table.numAttributes() - 1);
    metric = whole.tame ? whole : null;
    return whole.tame;
  }

  /** Returns each row's number in the table, or -1. */
  private int[] numbersOf(List<double[]> training) {
    int[] guesses = lastNumbers;
    int[] found = new int[training.size()];
    for (int i = 0; i < found.length; i++) {
      int guess = i < guesses.length ? guesses[i] : -1;
      boolean right = guess >= 0 && guess < rows.length && rows[guess] == training.get(i);
      found[i] = right ? guess : numbers.getOrDefault(training.get(i), -1);
    }
    return lastNumbers = found;
  }

  private synchronized IB1Tree tree() {
    return tree != null ? tree : (tree = new IB1Tree(rows, numeric, span, true));
  }

  /** Returns how long a list must be to settle most queries. */
  private int lengthFor(Rules rules, int k, int training) {
    boolean sampled = training < 0.7 * rows.length;
    int length = sampled ? LIST_FOR_SAMPLES + 4 * (k - 1) : LIST + 3 * (k - 1);
    return rules == Rules.IBK ? Math.max(length, LIST_FOR_IBK) : length;
  }

  private synchronized IB1Lists listsIfDue(int need, int training, int queries)
      throws InterruptedException {
    if (need > LONGEST_LIST || unpaid.contains(need)) {
      return null;
    }
    double count = rows.length;
    double foreseen = treePays ? 0 : (double) folds * queries * Math.max(count - queries, training);
    if (lists == null || lists.length < Math.min(need, count)) {
      if (Math.max(spent.get(), foreseen) < LISTS_COST * count * count) {
        return null;
      }
      lists = new IB1Lists(rows, numeric, IB1Search.nominal(isNominal, table.classIndex()), metric,
          need);
      spent.set(0);
    }
    return lists;
  }

  private synchronized void giveUpLists(int need) {
    unpaid.add(need);
  }

  private final class Loan {
    private final Instances originals;
    private final Instances copies;
    private Map<double[], Integer> asked;

    Loan(Instances originals, Instances copies) {
      this.originals = originals;
      this.copies = copies;
    }

    synchronized Fold foldOf(List<double[]> training, IB1Metric own, int queries, int k)
        throws InterruptedException {
      // Most schemes that change the rows change their number of attributes too.
      if (own.nominal.length != table.numAttributes() || own.classIndex != table.classIndex()
          || !open() || !Arrays.equals(own.nominal, isNominal)) {
        return null;
      }
      int[] positions = new int[rows.length];
      Arrays.fill(positions, -1);
      int[] numbered = numbersOf(training);
      for (int position = training.size() - 1; position >= 0; position--) {
        int number = numbered[position];
        if (number < 0 || own.rules.keepsTies && positions[number] >= 0) {
          return null;
        }
        positions[number] = position;
      }
      if (asked == null) {
        asked = new IdentityHashMap<>(copies.numInstances());
        for (int i = 0; i < copies.numInstances(); i++) {
          Instance original = originals.instance(i);
          asked.put(BulkRows.valuesOf(copies.instance(i)), numbers.get(BulkRows.valuesOf(original)));
        }
      }
      int need = lengthFor(own.rules, k, training.size());
      return new Fold(positions, training.size(), asked, need,
          listsIfDue(need, training.size(), queries));
    }
  }

  /** The search among one classifier's training rows. */
  final class Fold {
    /** Each of the table's rows' first position among them, or -1. */
    private final int[] positions;
    private final int training;
    private final Map<double[], Integer> asked;
    private final int need;
    private final IB1Lists listed;
    private IB1Tree.Walk walk;

    private Fold(int[] positions, int training, Map<double[], Integer> asked, int need,
        IB1Lists listed) {
      this.positions = positions;
      this.training = training;
      this.asked = asked;
      this.need = need;
      this.listed = listed;
    }

    /** A query is a copy of a test row or, when IBk chooses k, a training row itself. */
    private Integer rowOf(double[] values) {
      Integer row = asked.get(values);
      return row != null ? row : numbers.get(values);
    }

    /** Answers what it can, and returns the other queries in their order. */
    IB1Query[] unanswered(IB1Query[] tile) {
      List<IB1Query> rest = new ArrayList<>();
      int settled = 0;
      long visits = 0;
      for (IB1Query query : tile) {
        Integer row = query.tame ? rowOf(query.values) : null;
        if (row != null && listed != null && listed.settle(query, row, positions)) {
          settled++;
        } else if (row != null && treePays) {
          walk = walk != null ? walk : tree().new Walk(positions);
          visits += walk.findNearest(query);
          if (!walk.pays(training)) {
            treePays = false;
          }
        } else {
          rest.add(query);
        }
      }
      if (listed != null && tile.length >= FAIR_TRIAL && settled < 0.6 * tile.length) {
        giveUpLists(need);
      }
      byLists.addAndGet(settled);
      byTree.addAndGet(tile.length - settled - rest.size());
      spent.addAndGet(IB1Tree.VISIT_COST * visits + (long) training * rest.size());
      return rest.toArray(new IB1Query[0]);
    }
  }
}
