package weka.classifiers.meta;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.lazy.FastIB1;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.DenseInstance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.OrderedProjection;
import weka.core.RandomMatrix;
import weka.core.SelectedTag;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;

/** The twin of wekarp.RandomProjectionEnsemble. */
public class RandomProjectionEnsemble extends VotingEnsemble {
  private static final long serialVersionUID = 1L;
  private static final int USUAL_PERCENT = 50;

  /** The GUI may ask for one row at a time, so all but the largest matrices stay in memory. */
  private static final long MOST_KEPT = 1L << 25;
  private static final List<String> DISTRIBUTIONS =
      List.of("gaussian", "bernoulli", "sparse", "achlioptas");
  private static final List<String> SCALES = List.of("none", "minmax", "standard");

  private double percent = USUAL_PERCENT;
  private int numComponents;
  private boolean autoComponents;
  private String distribution = DISTRIBUTIONS.get(0);
  private String scale = SCALES.get(0);

  /** A column's value becomes (value - shift) / spread, and a missing one is first its mean. */
  private double[] mean;
  private double[] shift;
  private double[] spread;

  private RandomMatrix[] projections;

  /** Members by inputs by outputs, which models saved by 0.1.0 have in place of projections. */
  private double[][][] matrices;
  private transient Instances encodedHeader;
  private Instances projectedHeader;
  private Classifier[] members;

  public RandomProjectionEnsemble() {
    m_Classifier = new FastIB1();
  }

  @Override
  protected String defaultClassifierString() {
    return FastIB1.class.getName();
  }

  public String globalInfo() {
    return "An ensemble whose members each learn from a random projection of the instances."
        + " Nominal attributes become indicators, and a missing value becomes the training mean."
        + " It gives the predictions of wekarp's Python class of the same name.\n\nSee:\n\n"
        + getTechnicalInformation();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation paper = new TechnicalInformation(TechnicalInformation.Type.INPROCEEDINGS);
    paper.setValue(Field.AUTHOR, "Alon Schclar and Lior Rokach");
    paper.setValue(Field.TITLE, "Random Projection Ensemble Classifiers");
    paper.setValue(Field.BOOKTITLE, "Enterprise Information Systems (ICEIS)");
    paper.setValue(Field.YEAR, "2009");
    return paper;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities handled = super.getCapabilities();
    // The base sees complete numbers, whatever the attributes were.
    boolean takesNumbers = handled.handles(Capability.NUMERIC_ATTRIBUTES);
    handled.disableAllAttributes();
    if (takesNumbers) {
      List.of(Capability.NUMERIC_ATTRIBUTES, Capability.NOMINAL_ATTRIBUTES,
          Capability.DATE_ATTRIBUTES, Capability.MISSING_VALUES).forEach(handled::enable);
    }
    return handled;
  }

  @Override
  void learn(Instances rows) throws Exception {
    fitScale(FeatureColumns.withIndicators(rows));
    int inputs = mean.length;
    int outputs = Math.max(1, (int) Math.floor(inputs * percent / 100));
    if (autoComponents) {
      // Johnson and Lindenstrauss's dimension for a distortion of 0.5.
      outputs = Math.max(1, Math.min(outputs, (int) (48 * Math.log(rows.numInstances()))));
    } else if (numComponents > 0) {
      outputs = numComponents;
    }
    require(outputs <= 1_000_000, "N", "at most 1000000", outputs);
    projectedHeader = numericHeader(outputs, rows.classAttribute());
    encodedHeader = null;
    Instances encoded = encode(rows);
    int[] seeds = memberSeeds();
    matrices = null;
    projections = new RandomMatrix[seeds.length];
    members = new Classifier[seeds.length];
    for (int m = 0; m < members.length; m++) {
      projections[m] = new RandomMatrix(seeds[m], distribution, outputs, inputs, MOST_KEPT);
      members[m] = trained(seededBase(new Random(seeds[m])), project(encoded, m));
    }
  }

  @Override
  double[][][] memberDistributions(Instances rows) throws Exception {
    Instances encoded = encode(rows);
    double[][][] answers = new double[members.length][][];
    for (int m = 0; m < members.length; m++) {
      answers[m] = distributions(members[m], project(encoded, m));
    }
    return answers;
  }

  private void fitScale(double[][] values) {
    int width = values[0].length;
    mean = new double[width];
    shift = new double[width];
    spread = new double[width];
    Arrays.fill(spread, 1);
    for (int j = 0; j < width; j++) {
      double[] known = FeatureColumns.known(values, j);
      mean[j] = FeatureColumns.mean(known);
      if (scale.equals("none")) {
        continue;
      }
      // The filled-in means count, since rounding can put one just outside the known values.
      double[] filled = Arrays.copyOf(known, values.length);
      Arrays.fill(filled, known.length, filled.length, mean[j]);
      double low = FeatureColumns.min(filled);
      double high = FeatureColumns.max(filled);
      boolean byRange = scale.equals("minmax");
      double unit = FeatureColumns.unitOf(new double[] {low - mean[j], high - mean[j]});
      double centre = mean[j];
      double[] deviations = Arrays.stream(known).map(value -> (value - centre) / unit).toArray();
      double variance = FeatureColumns.squaredDeviations(deviations, 0) / filled.length;
      double size = byRange ? high - low : unit * Math.sqrt(variance);
      if (!Double.isFinite(size)) {
        throw new IllegalArgumentException("An attribute has values so near 1e308 that their sum"
            + " or range overflows. Divide it by a power of ten.");
      }
      shift[j] = byRange ? low : mean[j];
      spread[j] = high > low && size > 0 ? size : 1;
    }
  }

  private Instances encode(Instances rows) {
    if (encodedHeader == null) {
      encodedHeader = numericHeader(mean.length, rows.classAttribute());
    }
    double[][] values = FeatureColumns.withIndicators(rows);
    Instances encoded = new Instances(encodedHeader, values.length);
    for (int r = 0; r < values.length; r++) {
      double[] row = Arrays.copyOf(values[r], mean.length + 1);
      for (int j = 0; j < mean.length; j++) {
        row[j] = ((Double.isNaN(row[j]) ? mean[j] : row[j]) - shift[j]) / spread[j];
      }
      row[mean.length] = rows.instance(r).classValue();
      encoded.add(new DenseInstance(rows.instance(r).weight(), row));
    }
    return encoded;
  }

  private Instances project(Instances encoded, int member) {
    if (matrices == null) {
      return projections[member].apply(encoded, projectedHeader);
    }
    int inputs = mean.length;
    double[] flat = new double[inputs * projectedHeader.classIndex()];
    Arrays.setAll(flat, k -> matrices[member][k % inputs][k / inputs]);
    return new OrderedProjection(flat, projectedHeader.classIndex(), inputs, null)
        .apply(encoded, projectedHeader);
  }

  private static Instances numericHeader(int width, Attribute target) {
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int number = 1; number <= width; number++) {
      attributes.add(new Attribute("x" + number));
    }
    List<String> labels = new ArrayList<>();
    for (int label = 0; label < target.numValues(); label++) {
      labels.add(target.value(label));
    }
    attributes.add(target.isNumeric() ? new Attribute("class") : new Attribute("class", labels));
    Instances header = new Instances("projected", attributes, 0);
    header.setClassIndex(width);
    return header;
  }

  @Override
  String describeModel(Instances trainedOn) {
    return "Random projection ensemble: " + members.length + " members, each projecting "
        + mean.length + " columns to " + projectedHeader.classIndex();
  }

  @Override
  List<Option> listOwnOptions() {
    return listOptionsAround(
        option("P", "percentage", percentTipText(), USUAL_PERCENT),
        option("N", "number|auto", numComponentsTipText(), 0),
        option("D", String.join("|", DISTRIBUTIONS), distributionTipText(), DISTRIBUTIONS.get(0)),
        option("scale", String.join("|", SCALES), scaleTipText(), SCALES.get(0)));
  }

  @Override
  void setOwnOptions(String[] options) throws Exception {
    percent = Double.parseDouble(take("P", options, USUAL_PERCENT));
    String dimension = take("N", options, 0);
    autoComponents = dimension.equals("auto");
    numComponents = autoComponents ? 0 : Integer.parseInt(dimension);
    distribution = takeWord("D", options, DISTRIBUTIONS);
    scale = takeWord("scale", options, SCALES);
    super.setOwnOptions(options);
  }

  @Override
  List<String> getOwnOptions() {
    List<String> options = new ArrayList<>(List.of("-P", numberText(percent)));
    if (autoComponents || numComponents != 0) {
      Collections.addAll(options, "-N", autoComponents ? "auto" : "" + numComponents);
    }
    Collections.addAll(options, "-D", distribution, "-scale", scale);
    return getOptionsAround(options);
  }

  @Override
  void checkOptions() {
    super.checkOptions();
    requirePercentage(percent);
    require(numComponents >= 0, "N", "at least 1, or 0 to go by -P", numComponents);
  }

  public double getPercent() {
    return percent;
  }

  public void setPercent(double percent) {
    this.percent = percent;
  }

  public String percentTipText() {
    return "The projections' dimension as a percentage of the attributes, rounded down but at"
        + " least 1. A nominal attribute counts once for each label.";
  }

  public int getNumComponents() {
    return numComponents;
  }

  public void setNumComponents(int numComponents) {
    this.numComponents = numComponents;
  }

  public String numComponentsTipText() {
    return "The projections' dimension as a number. Unless it is 0, it overrides the percentage.";
  }

  public boolean getAutoComponents() {
    return autoComponents;
  }

  public void setAutoComponents(boolean autoComponents) {
    this.autoComponents = autoComponents;
  }

  public String autoComponentsTipText() {
    return "Take the Johnson-Lindenstrauss dimension for the training instances at a distortion"
        + " of 0.5, or the percentage if that gives less.";
  }

  public SelectedTag getDistribution() {
    return menu(DISTRIBUTIONS, distribution);
  }

  public void setDistribution(SelectedTag choice) {
    distribution = wordOf(choice);
  }

  public String distributionTipText() {
    return "The matrices' entries. gaussian and bernoulli (1 and -1) fill the matrix, and each"
        + " column is scaled to unit length. achlioptas fills a third of it, and sparse one entry"
        + " in the square root of the number of columns.";
  }

  public SelectedTag getScale() {
    return menu(SCALES, scale);
  }

  public void setScale(SelectedTag choice) {
    scale = wordOf(choice);
  }

  public String scaleTipText() {
    return "How attributes are scaled, by the training instances, before projecting. The paper"
        + " does not scale, which lets an attribute of large values drown the others.";
  }

  public static void main(String[] arguments) {
    runClassifier(new RandomProjectionEnsemble(), arguments);
  }
}
