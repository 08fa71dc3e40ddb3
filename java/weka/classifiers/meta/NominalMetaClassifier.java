package weka.classifiers.meta;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.core.BatchPredictor;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.core.TechnicalInformationHandler;
import weka.core.UnsupportedAttributeTypeException;
import weka.core.Utils;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;

/**
 * What the Java twins of wekarp's Python meta-classifiers share.
 *
 * <p>The Python is their specification: they make the same draws and the same sums in the same
 * order. Saved models hold their classes' names and their fields, which must therefore stay as they
 * are. That goes for this class's name too, although the twins also predict numbers. As in WEKA,
 * the distribution for a numeric class is one value, the prediction.
 */
public abstract class NominalMetaClassifier extends SingleClassifierEnhancer
    implements Randomizable, TechnicalInformationHandler {
  private static final long serialVersionUID = 1L;

  /** Null until the classifier is trained. */
  private Instances header;

  /** Learns from rows that all have a class. */
  abstract void learn(Instances rows) throws Exception;

  abstract double[][] predict(Instances rows) throws Exception;

  abstract String describeModel(Instances trainedOn);

  abstract List<Option> listOwnOptions();

  abstract void setOwnOptions(String[] options) throws Exception;

  abstract List<String> getOwnOptions();

  /** Setters accept anything, since the GUI calls them with every key that is typed. */
  abstract void checkOptions();

  @Override
  public Capabilities getCapabilities() {
    Capabilities handled = super.getCapabilities();
    for (Capability refused : List.of(Capability.STRING_ATTRIBUTES, Capability.NO_CLASS,
        Capability.RELATIONAL_ATTRIBUTES, Capability.DATE_CLASS, Capability.STRING_CLASS,
        Capability.RELATIONAL_CLASS)) {
      handled.disable(refused);
      handled.disableDependency(refused);
    }
    handled.enable(Capability.MISSING_CLASS_VALUES);
    handled.setMinimumNumberInstances(1);
    return new PassingWeights(handled);
  }

  /**
   * Lets the Explorer start on weighted rows, which reach the base. Declaring the classifier a
   * WeightedInstancesHandler instead would change how AdaBoostM1 and its kin train it.
   */
  private static final class PassingWeights extends Capabilities {
    private static final long serialVersionUID = 1L;

    PassingWeights(Capabilities handled) {
      super(handled.getOwner());
      assign(handled);
      m_InterfaceDefinedCapabilities.add(WeightedInstancesHandler.class);
      m_InterfaceDefinedCapabilities.add(WeightedAttributesHandler.class);
    }
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    header = null;
    checkOptions();
    if (data.classIndex() >= 0 && data.classAttribute().isNumeric()) {
      checkTakesNumbers();
    }
    // Weights reach the base, which uses or refuses them.
    getCapabilities().testWithFail(data);
    Instances rows = new Instances(data);
    rows.deleteWithMissingClass();
    if (rows.isEmpty() || rows.numAttributes() < 2) {
      throw new IllegalArgumentException(
          "Training needs instances with a class, and an attribute besides the class.");
    }
    learn(rows);
    header = new Instances(rows, 0);
  }

  /** Refuses a numeric class, with the cure, if a part of this classifier needs labels. */
  void checkTakesNumbers() throws UnsupportedAttributeTypeException {
    if (m_Classifier instanceof NominalMetaClassifier) {
      ((NominalMetaClassifier) m_Classifier).checkTakesNumbers();
    } else if (!m_Classifier.getCapabilities().handles(Capability.NUMERIC_CLASS)) {
      throw labelsOnly("base", m_Classifier.getClass().getSimpleName(), "-W IBk or -W REPTree");
    }
  }

  UnsupportedAttributeTypeException labelsOnly(String role, String name, String cure) {
    return new UnsupportedAttributeTypeException("The " + role + " of " + getClass().getSimpleName()
        + ", " + name + ", cannot take a numeric class. Choose one that can, such as " + cure + ".");
  }

  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    Instances one = new Instances(trainedHeader(), 1);
    one.add(instance);
    return distributionsForInstances(one)[0];
  }

  @Override
  public double[][] distributionsForInstances(Instances batch) throws Exception {
    if (batch.numAttributes() != trainedHeader().numAttributes()) {
      throw new IllegalArgumentException("The rows' attributes differ from those trained on.");
    }
    Instances unlabelled = new Instances(header, batch.numInstances());
    for (Instance row : batch) {
      unlabelled.add(row);
      unlabelled.lastInstance().setClassMissing();
    }
    return predict(unlabelled);
  }

  /** Given numbers in batches, WEKA's Evaluation would report its undefined measures as 0. */
  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return header == null || header.classAttribute().isNominal();
  }

  private Instances trainedHeader() {
    if (header == null) {
      throw new IllegalStateException("The classifier has not been trained.");
    }
    return header;
  }

  @Override
  public String toString() {
    return header == null
        ? getClass().getSimpleName() + ": no model built yet." : describeModel(header);
  }

  /** Returns a trained copy of a classifier. */
  static Classifier trained(Classifier template, Instances rows) throws Exception {
    stopIfInterrupted();
    Classifier copy = AbstractClassifier.makeCopy(template);
    copy.buildClassifier(rows);
    return copy;
  }

  static double[][] distributions(Classifier classifier, Instances rows) throws Exception {
    stopIfInterrupted();
    if (!rows.isEmpty() && classifier instanceof BatchPredictor
        && ((BatchPredictor) classifier).implementsMoreEfficientBatchPrediction()) {
      return ((BatchPredictor) classifier).distributionsForInstances(rows);
    }
    double[][] distributions = new double[rows.numInstances()][];
    for (int i = 0; i < distributions.length; i++) {
      distributions[i] = classifier.distributionForInstance(rows.instance(i));
    }
    return distributions;
  }

  /** Returns the position of the first largest value or, as numpy does, of the first NaN. */
  static int firstLargest(double[] values) {
    int best = 0;
    for (int i = 1; i < values.length && !Double.isNaN(values[best]); i++) {
      best = values[i] <= values[best] ? best : i;
    }
    return best;
  }

  private static void stopIfInterrupted() throws InterruptedException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>(listOwnOptions());
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    setOwnOptions(options);
    checkOptions();
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(getOwnOptions());
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  /** Describes a flag that takes a value, by the tip text of its property. */
  static Option option(String flag, String value, String tip, Object usual) {
    return new Option(
        "\t" + tip + "\n\t(default: " + usual + ")", flag, 1, "-" + flag + " <" + value + ">");
  }

  /** Takes a flag out of the options, and returns its value or else the usual one. */
  static String take(String flag, String[] options, Object usual) throws Exception {
    String value = Utils.getOption(flag, options);
    return value.isEmpty() ? usual.toString() : value;
  }

  static String takeWord(String flag, String[] options, List<String> words) throws Exception {
    String word = take(flag, options, words.get(0)).toLowerCase(Locale.ROOT);
    require(words.contains(word), flag, String.join(" or ", words), word);
    return word;
  }

  static void require(boolean holds, String flag, String allowed, Object given) {
    if (!holds) {
      throw new IllegalArgumentException("-" + flag + " must be " + allowed + "; got " + given);
    }
  }

  static void requirePercentage(double percent) {
    require(percent > 0 && percent <= 100, "P", "above 0 and at most 100", percent);
  }

  /** Spells a number as Python's configuration strings do: a whole one has no ".0". */
  static String numberText(double number) {
    return Double.isFinite(number)
        ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString() : "" + number;
  }

  /** Returns a menu of words for the GUI, with one of them chosen. */
  static SelectedTag menu(List<String> words, String chosen) {
    Tag[] tags = new Tag[words.size()];
    Arrays.setAll(tags, i -> new Tag(i, words.get(i)));
    return new SelectedTag(words.indexOf(chosen), tags);
  }

  static String wordOf(SelectedTag choice) {
    return choice.getSelectedTag().getReadable();
  }
}
