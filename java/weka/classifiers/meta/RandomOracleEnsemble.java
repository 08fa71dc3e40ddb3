package weka.classifiers.meta;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.rules.ZeroR;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;
import weka.core.Utils;

/** The twin of wekarp.RandomOracleEnsemble. */
public class RandomOracleEnsemble extends VotingEnsemble {
  private static final long serialVersionUID = 1L;
  private static final double NARROWEST_RANGE = 1e-6;
  private static final int FEWEST_NUMBERS = 5;
  private static final List<String> KINDS = List.of("linear", "spherical", "mixed");

  private String oracle = KINDS.get(0);

  /** Oracles see a feature as (value - low) / span. */
  private double[] low;
  private double[] span;
  private boolean[] nominal;

  /** Each member's oracle; null where it could not cut the rows, so that there is one side. */
  private Oracle[] oracles;

  /** Members by sides. A side that holds one label has no classifier. */
  private Classifier[][] classifiers;

  /** Members by sides by classes: the number of training rows. Unused for a numeric class. */
  private int[][][] classCounts;

  public RandomOracleEnsemble() {
    m_Classifier = new NaiveBayes();
  }

  @Override
  protected String defaultClassifierString() {
    return NaiveBayes.class.getName();
  }

  public String globalInfo() {
    return "An ensemble whose members each cut the instances in two at random, and train a copy"
        + " of the base on each side. It gives the predictions of wekarp's Python class of the"
        + " same name.\n\nSee:\n\n" + getTechnicalInformation();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation linear = new TechnicalInformation(TechnicalInformation.Type.ARTICLE);
    linear.setValue(Field.AUTHOR, "L. I. Kuncheva and J. J. Rodriguez");
    linear.setValue(Field.TITLE, "Classifier Ensembles with a Random Linear Oracle");
    linear.setValue(Field.JOURNAL, "IEEE Transactions on Knowledge and Data Engineering");
    linear.setValue(Field.VOLUME, "19");
    linear.setValue(Field.YEAR, "2007");
    TechnicalInformation spherical = linear.add(TechnicalInformation.Type.INPROCEEDINGS);
    spherical.setValue(Field.BOOKTITLE, "Multiple Classifier Systems");
    spherical.setValue(Field.YEAR, "2007");
    spherical.setValue(Field.AUTHOR, "J. J. Rodriguez and L. I. Kuncheva");
    spherical.setValue(Field.TITLE, "Naive Bayes Ensembles with a Random Oracle");
    return linear;
  }

  @Override
  void learn(Instances rows) throws Exception {
    fitScale(rows);
    double[][] scaled = scaled(rows);
    Random[] generators = memberGenerators();
    oracles = new Oracle[generators.length];
    classifiers = new Classifier[generators.length][];
    classCounts = new int[generators.length][][];
    for (int m = 0; m < oracles.length; m++) {
      Classifier base = seededBase(generators[m]);
      oracles[m] = drawOracle(generators[m], scaled);
      Instances[] parts = parts(rows, sides(oracles[m], scaled), oracles[m]);
      if (Arrays.stream(parts).anyMatch(Instances::isEmpty)) {
        oracles[m] = null;
        parts = new Instances[] {new Instances(rows)};
      }
      classifiers[m] = new Classifier[parts.length];
      classCounts[m] = new int[parts.length][rows.numClasses()];
      for (int side = 0; side < parts.length; side++) {
        classifiers[m][side] = trainedSide(base, parts[side]);
        if (rows.classAttribute().isNominal()) {
          for (Instance row : parts[side]) {
            classCounts[m][side][(int) row.classValue()]++;
          }
        }
      }
    }
  }

  private static Classifier trainedSide(Classifier base, Instances side) throws Exception {
    double first = side.firstInstance().classValue();
    boolean isNumeric = side.classAttribute().isNumeric();
    boolean isTiny = isNumeric && side.numInstances() < FEWEST_NUMBERS;
    if (!isTiny && side.stream().anyMatch(row -> row.classValue() != first)) {
      return trained(base, side);
    }
    // Many bases fail on very few rows, or on rows that all have one target.
    return isNumeric ? trained(new ZeroR(), side) : null;
  }

  @Override
  double[][][] memberDistributions(Instances rows) throws Exception {
    double[][] scaled = scaled(rows);
    double[][][] answers = new double[oracles.length][scaled.length][];
    for (int m = 0; m < oracles.length; m++) {
      int[] sides = sides(oracles[m], scaled);
      Instances[] parts = parts(rows, sides, oracles[m]);
      double[][][] bySide = new double[parts.length][][];
      for (int side = 0; side < parts.length; side++) {
        bySide[side] = classifiers[m][side] == null
            ? new double[parts[side].numInstances()][rows.numClasses()]
            : distributions(classifiers[m][side], parts[side]);
      }
      int[] taken = new int[parts.length];
      for (int r = 0; r < sides.length; r++) {
        double[] answer = bySide[sides[r]][taken[sides[r]]++];
        answers[m][r] = rows.classAttribute().isNumeric()
            ? answer : amongSeen(answer, classCounts[m][sides[r]]);
      }
    }
    return answers;
  }

  /** Keeps the classes that a side has seen. If that leaves nothing, takes its commonest. */
  private static double[] amongSeen(double[] distribution, int[] counts) {
    double[] kept = new double[counts.length];
    Arrays.setAll(kept, c -> counts[c] > 0 && distribution[c] > 0 ? distribution[c] : 0);
    if (Utils.sum(kept) == 0) {
      kept[Utils.maxIndex(counts)] = 1;
    }
    normalise(kept);
    return kept;
  }

  private void fitScale(Instances rows) {
    double[][] values = FeatureColumns.finiteValues(rows);
    int[] labelCounts = FeatureColumns.labelCounts(rows);
    low = new double[labelCounts.length];
    span = new double[labelCounts.length];
    nominal = new boolean[labelCounts.length];
    for (int f = 0; f < labelCounts.length; f++) {
      double[] known = FeatureColumns.known(values, f);
      nominal[f] = labelCounts[f] > 0;
      low[f] = nominal[f] || known.length == 0 ? 0 : FeatureColumns.min(known);
      double range = FeatureColumns.max(known) - low[f];
      span[f] = nominal[f] ? 1 : range >= NARROWEST_RANGE ? range : Double.POSITIVE_INFINITY;
    }
  }

  private double[][] scaled(Instances rows) {
    double[][] values = FeatureColumns.finiteValues(rows);
    for (double[] row : values) {
      Arrays.setAll(row, f -> (row[f] - low[f]) / span[f]);
    }
    return values;
  }

  private Oracle drawOracle(Random random, double[][] scaled) {
    String kind = oracle.equals("mixed") ? KINDS.get(random.nextInt(2)) : oracle;
    return kind.equals("linear")
        ? Oracle.linear(random, scaled) : Oracle.spherical(random, scaled, nominal);
  }

  private int[] sides(Oracle cut, double[][] scaled) {
    return Arrays.stream(scaled).mapToInt(row -> cut == null ? 0 : cut.side(row, nominal))
        .toArray();
  }

  private static Instances[] parts(Instances rows, int[] sides, Oracle cut) {
    Instances[] parts = new Instances[cut == null ? 1 : 2];
    Arrays.setAll(parts, side -> new Instances(rows, 0));
    for (int r = 0; r < sides.length; r++) {
      parts[sides[r]].add(rows.instance(r));
    }
    return parts;
  }

  @Override
  String describeModel(Instances trainedOn) {
    return "Random oracle ensemble: " + oracles.length + " members, of which "
        + Arrays.stream(oracles).filter(Objects::nonNull).count() + " cut the rows in two ("
        + oracle + " oracles)";
  }

  @Override
  List<Option> listOwnOptions() {
    return listOptionsAround(option("O", String.join("|", KINDS), oracleTipText(), KINDS.get(0)));
  }

  @Override
  void setOwnOptions(String[] options) throws Exception {
    oracle = takeWord("O", options, KINDS);
    super.setOwnOptions(options);
  }

  @Override
  List<String> getOwnOptions() {
    return getOptionsAround(List.of("-O", oracle));
  }

  public SelectedTag getOracle() {
    return menu(KINDS, oracle);
  }

  public void setOracle(SelectedTag choice) {
    oracle = wordOf(choice);
  }

  public String oracleTipText() {
    return "The cut: the hyperplane between two random instances, a sphere around one, or either,"
        + " drawn for each member.";
  }

  public static void main(String[] arguments) {
    runClassifier(new RandomOracleEnsemble(), arguments);
  }
}
