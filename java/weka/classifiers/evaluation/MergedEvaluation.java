package weka.classifiers.evaluation;

/** For classifiers whose labels or curves do not follow from their probabilities. */
public final class MergedEvaluation {
  private MergedEvaluation() {}

  /** Gives an evaluation the counts of right and wrong labels of another, on the same rows. */
  public static void takeCounts(Evaluation into, Evaluation from) {
    into.m_ConfusionMatrix = from.m_ConfusionMatrix;
    into.m_Correct = from.m_Correct;
    into.m_Incorrect = from.m_Incorrect;
    into.m_Unclassified = from.m_Unclassified;
    into.m_TotalCost = from.m_TotalCost;
  }

  /** Gives an evaluation the ROC and precision-recall curves of another, on the same rows. */
  public static void takeCurves(Evaluation into, Evaluation from) {
    into.m_Predictions = from.m_Predictions;
  }
}
