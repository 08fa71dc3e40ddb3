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
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;

/** The twin of wekarp.RandomProjectionEnsemble. */
public class RandomProjectionEnsemble extends VotingEnsemble {
  private static final long serialVersionUID = 1L;
  private static final int USUAL_PERCENT = 50;
  private static final long MOST_ENTRIES = 1L << 28;
  private static final List<String> DISTRIBUTIONS = List.of("gaussian", "bernoulli");
  private static final List<String> SCALES = List.of("none", "minmax", "standard");

  private double percent = USUAL_PERCENT;
  private int numComponents;
  private String distribution = DISTRIBUTIONS.get(0);
  private String scale = SCALES.get(0);

  /** A column's value becomes (value - shift) / spread, and a missing one is first its mean. */
  private double[] mean;
  private double[] shift;
  private double[] spread;

  /** Members by inputs by outputs. */
  private double[][][] matrices;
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
    int outputs =
        numComponents > 0 ? numComponents : Math.max(1, (int) Math.floor(inputs * percent / 100));
    require((long) inputs * outputs <= MOST_ENTRIES, "N",
        "small enough for a matrix of " + MOST_ENTRIES + " entries", outputs);
    projectedHeader = numericHeader(outputs, rows.classAttribute());
    double[][] encoded = encode(rows);
    Random[] generators = memberGenerators();
    matrices = new double[generators.length][][];
    members = new Classifier[generators.length];
    for (int m = 0; m < members.length; m++) {
      Classifier base = seededBase(generators[m]);
      matrices[m] = drawMatrix(generators[m], inputs, outputs);
      members[m] = trained(base, project(encoded, matrices[m], rows));
    }
  }

  @Override
  double[][][] memberDistributions(Instances rows) throws Exception {
    double[][] encoded = encode(rows);
    double[][][] answers = new double[members.length][][];
    for (int m = 0; m < members.length; m++) {
      answers[m] = distributions(members[m], project(encoded, matrices[m], rows));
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

  private double[][] encode(Instances rows) {
    double[][] values = FeatureColumns.withIndicators(rows);
    for (double[] row : values) {
      Arrays.setAll(row, j -> ((Double.isNaN(row[j]) ? mean[j] : row[j]) - shift[j]) / spread[j]);
    }
    return values;
  }

  /** Draws one output's entries after another's, and gives each input's entries unit length. */
  private double[][] drawMatrix(Random random, int inputs, int outputs) {
    double[][] matrix = new double[inputs][outputs];
    boolean gaussian = distribution.equals("gaussian");
    for (int i = 0; i < outputs; i++) {
      for (double[] column : matrix) {
        column[i] = gaussian ? random.nextGaussian() : random.nextBoolean() ? 1 : -1;
      }
    }
    for (double[] column : matrix) {
      double length = Math.sqrt(FeatureColumns.squaredDeviations(column, 0));
      Arrays.setAll(column, i -> column[i] / length);
    }
    return matrix;
  }

  /** Sums each output from the first input to the last, and adds the rows' classes and weights. */
  private Instances project(double[][] encoded, double[][] matrix, Instances rows) {
    Instances projected = new Instances(projectedHeader, encoded.length);
    int outputs = projected.classIndex();
    for (int r = 0; r < encoded.length; r++) {
      double[] sums = new double[outputs + 1];
      for (int j = 0; j < matrix.length; j++) {
        double value = encoded[r][j];
        double[] column = matrix[j];
        for (int i = 0; i < outputs; i++) {
          sums[i] += value * column[i];
        }
      }
      Instance row = rows.instance(r);
      sums[outputs] = row.classValue();
      projected.add(new DenseInstance(row.weight(), sums));
    }
    return projected;
  }

  private static Instances numericHeader(int width, Attribute target) {
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int number = 1; number <= width; number++) {
      attributes.add(new Attribute("x" + number));
    }
    List<String> labels = new ArrayList<>();
    Collections.list(target.enumerateValues()).forEach(label -> labels.add(label.toString()));
    attributes.add(new Attribute("class", labels));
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
        option("N", "number", numComponentsTipText(), 0),
        option("D", String.join("|", DISTRIBUTIONS), distributionTipText(), DISTRIBUTIONS.get(0)),
        option("scale", String.join("|", SCALES), scaleTipText(), SCALES.get(0)));
  }

  @Override
  void setOwnOptions(String[] options) throws Exception {
    percent = Double.parseDouble(take("P", options, USUAL_PERCENT));
    numComponents = Integer.parseInt(take("N", options, 0));
    distribution = takeWord("D", options, DISTRIBUTIONS);
    scale = takeWord("scale", options, SCALES);
    super.setOwnOptions(options);
  }

  @Override
  List<String> getOwnOptions() {
    List<String> options = new ArrayList<>(List.of("-P", numberText(percent)));
    if (numComponents != 0) {
      Collections.addAll(options, "-N", "" + numComponents);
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

  public SelectedTag getDistribution() {
    return menu(DISTRIBUTIONS, distribution);
  }

  public void setDistribution(SelectedTag choice) {
    distribution = wordOf(choice);
  }

  public String distributionTipText() {
    return "The matrices' entries, before each column is scaled to unit length: normal, or 1"
        + " and -1.";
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
