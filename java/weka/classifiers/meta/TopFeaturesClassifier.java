package weka.classifiers.meta;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.AttributeTransformer;
import weka.attributeSelection.InfoGainAttributeEval;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.SelectedTag;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;
import weka.core.UnsupportedAttributeTypeException;
import weka.core.Utils;
import weka.gui.ProgrammaticProperty;

/** The twin of wekarp.TopFeaturesClassifier. */
public class TopFeaturesClassifier extends NominalMetaClassifier {
  private static final long serialVersionUID = 1L;
  private static final int USUAL_PERCENT = 70;
  private static final int INNER_FOLDS = 5;
  private static final int INNER_SEED = 1;
  private static final String EVALUATOR = "evaluator";
  private static final String EVALUATOR_SUFFIX = "AttributeEval";
  private static final List<String> RANKERS = List.of("t-test", "anova", EVALUATOR);

  private double percent = USUAL_PERCENT;
  private boolean autoPercent;
  private int numFeatures;
  private String ranker = RANKERS.get(0);
  private ASEvaluation evaluator = new InfoGainAttributeEval();

  private double usedPercent;

  /** The positions among the features of those that were kept, best first. */
  private int[] kept;
  private Classifier model;

  public TopFeaturesClassifier() {
    m_Classifier = new RandomOracleEnsemble();
  }

  @Override
  protected String defaultClassifierString() {
    return RandomOracleEnsemble.class.getName();
  }

  public String globalInfo() {
    return "Ranks the attributes on the training instances, and trains the base on the best of"
        + " them alone. It gives the predictions of wekarp's Python class of the same name."
        + "\n\nSee:\n\n" + getTechnicalInformation();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation paper = new TechnicalInformation(TechnicalInformation.Type.MISC);
    paper.setValue(Field.AUTHOR, "B. P. Ooi and N. Abdul Rahim and A. Zakaria and M. J. Masnan"
        + " and S. A. Abdul Shukor and M. P. Paulraj");
    paper.setValue(Field.TITLE,
        "Parametric Feature Selection for an Enhanced Random Linear Oracle Ensemble Method");
    return paper;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities handled = super.getCapabilities();
    if (!ranksForNumbers()) {
      handled.disable(Capability.NUMERIC_CLASS);
    }
    return handled;
  }

  private boolean ranksForNumbers() {
    return ranker.equals(EVALUATOR)
        && evaluator.getCapabilities().handles(Capability.NUMERIC_CLASS);
  }

  @Override
  void checkTakesNumbers() throws UnsupportedAttributeTypeException {
    if (!ranksForNumbers()) {
      String name = ranker.equals(EVALUATOR) ? evaluator.getClass().getSimpleName() : ranker;
      throw labelsOnly("ranker", name, "-R ReliefF");
    }
    super.checkTakesNumbers();
  }

  @Override
  void learn(Instances rows) throws Exception {
    usedPercent = numFeatures > 0 ? 0 : autoPercent ? bestShare(rows) : percent;
    int[] ranking = rank(rows);
    kept = numFeatures > 0
        ? Arrays.copyOf(ranking, Math.min(numFeatures, ranking.length)) : best(ranking, usedPercent);
    model = trained(m_Classifier, select(rows, kept));
  }

  @Override
  double[][] predict(Instances rows) throws Exception {
    return distributions(model, select(rows, kept));
  }

  private int[] rank(Instances rows) throws Exception {
    if (ranker.equals(EVALUATOR)) {
      return FeatureRanking.byMerit(rows, evaluator);
    }
    return ranker.equals("anova") ? FeatureRanking.byAnova(rows) : FeatureRanking.byWelch(rows);
  }

  /** Returns the smallest of 10, 20, ... 100 that does best in a cross-validation of the rows. */
  private int bestShare(Instances rows) throws Exception {
    if (rows.numInstances() < 2) {
      return 100;
    }
    int width = rows.numAttributes() - 1;
    int[] shares = IntStream.rangeClosed(1, 10).map(tenths -> 10 * tenths)
        .filter(share -> share == 10 || countKept(width, share) > countKept(width, share - 10))
        .toArray();
    double[] losses = new double[shares.length];
    int folds = Math.min(INNER_FOLDS, rows.numInstances());
    Random random = new Random(INNER_SEED);
    Instances shuffled = new Instances(rows);
    shuffled.randomize(random);
    shuffled.stratify(folds);
    for (int fold = 0; fold < folds; fold++) {
      Instances train = shuffled.trainCV(folds, fold, random);
      Instances test = shuffled.testCV(folds, fold);
      int[] ranking = rank(train);
      for (int s = 0; s < shares.length; s++) {
        double[][] answers = trial(best(ranking, shares[s]), train, test);
        for (int r = 0; r < answers.length; r++) {
          losses[s] += loss(answers[r], test.instance(r));
        }
      }
    }
    return shares[Utils.minIndex(losses)];
  }

  private double[][] trial(int[] features, Instances train, Instances test) throws Exception {
    Instances unlabelled = select(test, features);
    unlabelled.forEach(Instance::setClassMissing);
    return distributions(trained(m_Classifier, select(train, features)), unlabelled);
  }

  /** Returns 1 for a wrong label, or a number's squared error. No number at all is the worst. */
  private static double loss(double[] answer, Instance row) {
    if (row.classAttribute().isNominal()) {
      return firstLargest(answer) == row.classValue() ? 0 : 1;
    }
    double error = answer[0] - row.classValue();
    return Double.isNaN(error) ? Double.POSITIVE_INFINITY : error * error;
  }

  private static int countKept(int width, double share) {
    int most = share == 100 ? width : width - 1;
    return Math.max(1, Math.min(most, (int) Math.floor(width * share / 100 + 0.5)));
  }

  private static int[] best(int[] ranking, double share) {
    return Arrays.copyOf(ranking, countKept(ranking.length, share));
  }

  /** Returns dense rows of these features, in the order of the file, and then the class. */
  private static Instances select(Instances rows, int[] features) {
    int[] positions = FeatureColumns.positions(rows);
    int[] columns = IntStream.concat(
        Arrays.stream(features).sorted().map(f -> positions[f]), IntStream.of(rows.classIndex()))
        .toArray();
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int column : columns) {
      attributes.add((Attribute) rows.attribute(column).copy());
    }
    Instances selected = new Instances(rows.relationName(), attributes, rows.numInstances());
    selected.setClassIndex(features.length);
    for (Instance row : rows) {
      double[] values = Arrays.stream(columns).mapToDouble(row::value).toArray();
      selected.add(new DenseInstance(row.weight(), values));
    }
    return selected;
  }

  @Override
  String describeModel(Instances trainedOn) {
    int[] positions = FeatureColumns.positions(trainedOn);
    String names = Arrays.stream(kept).mapToObj(f -> trainedOn.attribute(positions[f]).name())
        .collect(Collectors.joining(", "));
    return "Top " + kept.length + " of " + positions.length + " features"
        + (usedPercent > 0 ? " (" + numberText(usedPercent) + "%)" : "") + ", best first: "
        + names + "\n\n" + model;
  }

  @Override
  List<Option> listOwnOptions() {
    return List.of(
        option("P", "percentage|auto", percentTipText(), USUAL_PERCENT),
        option("N", "number", numFeaturesTipText(), 0),
        option("R", "t-test|anova|evaluator specification", rankerTipText(), RANKERS.get(0)));
  }

  @Override
  void setOwnOptions(String[] options) throws Exception {
    String share = take("P", options, USUAL_PERCENT);
    autoPercent = share.equals("auto");
    percent = autoPercent ? USUAL_PERCENT : Double.parseDouble(share);
    numFeatures = Integer.parseInt(take("N", options, 0));
    String text = take("R", options, RANKERS.get(0));
    ranker = text.toLowerCase(Locale.ROOT);
    if (!RANKERS.contains(ranker) || ranker.equals(EVALUATOR)) {
      ranker = EVALUATOR;
      String[] words = Utils.splitOptions(text);
      boolean isShort = !words[0].contains(".") && !words[0].endsWith(EVALUATOR_SUFFIX);
      evaluator = ASEvaluation.forName(isShort ? words[0] + EVALUATOR_SUFFIX : words[0],
          Arrays.copyOfRange(words, 1, words.length));
    }
  }

  @Override
  List<String> getOwnOptions() {
    List<String> options = new ArrayList<>(
        List.of("-P", autoPercent ? "auto" : numberText(percent)));
    if (numFeatures != 0) {
      options.addAll(List.of("-N", "" + numFeatures));
    }
    options.add("-R");
    options.add(ranker.equals(EVALUATOR) ? Utils.toCommandLine(evaluator).trim() : ranker);
    return options;
  }

  @Override
  void checkOptions() {
    requirePercentage(percent);
    require(numFeatures >= 0, "N", "at least 1, or 0 to go by -P", numFeatures);
    boolean scoresEach =
        evaluator instanceof AttributeEvaluator && !(evaluator instanceof AttributeTransformer);
    require(scoresEach || !ranker.equals(EVALUATOR), "R",
        "t-test, anova or an evaluator of single attributes", evaluator.getClass().getName());
  }

  /** Nothing here is random, so an ensemble that seeds this classifier seeds its base. */
  @Override
  @ProgrammaticProperty
  public void setSeed(int seed) {
    if (m_Classifier instanceof Randomizable) {
      ((Randomizable) m_Classifier).setSeed(seed);
    }
  }

  @Override
  public int getSeed() {
    return m_Classifier instanceof Randomizable ? ((Randomizable) m_Classifier).getSeed() : 0;
  }

  public double getPercent() {
    return percent;
  }

  public void setPercent(double percent) {
    this.percent = percent;
  }

  public String percentTipText() {
    return "The share of the attributes to keep. Halves round up, at least one stays and, below"
        + " 100, at least one goes.";
  }

  public int getNumFeatures() {
    return numFeatures;
  }

  public void setNumFeatures(int numFeatures) {
    this.numFeatures = numFeatures;
  }

  public String numFeaturesTipText() {
    return "How many attributes to keep. Unless it is 0, it overrides the percentage.";
  }

  public boolean getAutoPercent() {
    return autoPercent;
  }

  public void setAutoPercent(boolean autoPercent) {
    this.autoPercent = autoPercent;
  }

  public String autoPercentTipText() {
    return "Pick the share from 10, 20, ... 100 by five-fold cross-validation within the training"
        + " instances, taking the smallest on a tie.";
  }

  public SelectedTag getRanker() {
    return menu(RANKERS, ranker);
  }

  public void setRanker(SelectedTag choice) {
    ranker = wordOf(choice);
  }

  public String rankerTipText() {
    return "Rank by the mean p-value of Welch's t-test over all pairs of classes, by the p-value"
        + " of the F-test, or by the merit that an attribute evaluator gives. A numeric class needs"
        + " an evaluator.";
  }

  public ASEvaluation getEvaluator() {
    return evaluator;
  }

  public void setEvaluator(ASEvaluation evaluator) {
    this.evaluator = evaluator;
  }

  public String evaluatorTipText() {
    return "The attribute evaluator, which is used only when the ranker is \"evaluator\".";
  }

  public static void main(String[] arguments) {
    runClassifier(new TopFeaturesClassifier(), arguments);
  }
}
