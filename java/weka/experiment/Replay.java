package weka.experiment;

import java.util.Arrays;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Evaluation;
import weka.classifiers.evaluation.ThresholdCurve;
import weka.core.Instance;
import weka.core.Instances;

/** Hands distributions that were computed elsewhere to WEKA's evaluation, row after row. */
public final class Replay extends AbstractClassifier {
  private static final long serialVersionUID = 1L;

  private final double[] distributions;
  private int position;
  private transient Evaluation evaluation;

  /** Takes the test rows' distributions, laid end to end. */
  public Replay(double[] distributions) {
    this.distributions = distributions;
  }

  @Override
  public void buildClassifier(Instances data) {
    position = 0;
  }

  @Override
  public double[] distributionForInstance(Instance row) {
    int start = position;
    position += row.numClasses();
    return Arrays.copyOfRange(distributions, start, position);
  }

  /** Returns the names of the values that {@link #measure} gives. */
  public static String[] measureNames(boolean numeric) {
    return (numeric ? new RegressionSplitEvaluator() : new ClassifierSplitEvaluator())
        .getResultNames();
  }

  /** Returns the Experimenter's measures of one fold, with NaN for those that are not numbers. */
  public double[] measure(Instances train, Instances test) throws Exception {
    Object[] measures;
    if (train.classAttribute().isNumeric()) {
      RegressionSplitEvaluator evaluator = new RegressionSplitEvaluator();
      evaluator.m_Template = this; // Its setter prints a line.
      evaluator.setNoSizeDetermination(true);
      measures = evaluator.getResult(train, test);
    } else {
      ClassifierSplitEvaluator evaluator = new ClassifierSplitEvaluator();
      evaluator.setClassifier(this);
      evaluator.setNoSizeDetermination(true);
      measures = evaluator.getResult(train, test);
      evaluation = evaluator.m_Evaluation;
    }
    return Arrays.stream(measures)
        .mapToDouble(value -> value instanceof Double ? (Double) value : Double.NaN)
        .toArray();
  }

  /** Returns each class's areas under the ROC and precision-recall curves, in the measured fold. */
  public double[] areas() {
    double[] areas = new double[evaluation == null ? 0 : 2 * evaluation.getHeader().numClasses()];
    Arrays.fill(areas, Double.NaN);
    for (int c = 0; c < areas.length / 2 && evaluation.predictions() != null; c++) {
      Instances curve = new ThresholdCurve().getCurve(evaluation.predictions(), c);
      areas[2 * c] = ThresholdCurve.getROCArea(curve);
      areas[2 * c + 1] = ThresholdCurve.getPRCArea(curve);
    }
    return areas;
  }
}
