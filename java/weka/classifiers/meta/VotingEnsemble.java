package weka.classifiers.meta;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.SelectedTag;
import weka.core.Utils;

/** The twin of wekarp.ensembles.meta.Ensemble: seeded members, and their vote. */
public abstract class VotingEnsemble extends NominalMetaClassifier {
  private static final long serialVersionUID = 1L;
  private static final int USUAL_MEMBERS = 10;
  private static final List<String> VOTINGS = List.of("majority", "average");

  private int numIterations = USUAL_MEMBERS;
  private String voting = VOTINGS.get(0);
  private int seed = 1;

  /** Returns each trained member's distributions for the rows. */
  abstract double[][][] memberDistributions(Instances rows) throws Exception;

  /** Returns each member's seed. All of them are drawn before anything else. */
  int[] memberSeeds() {
    Random random = new Random(seed);
    return IntStream.range(0, numIterations).map(member -> random.nextInt()).toArray();
  }

  Random[] memberGenerators() {
    return IntStream.of(memberSeeds()).mapToObj(Random::new).toArray(Random[]::new);
  }

  /** Returns an untrained base. Its seed is a member's first draw, whether or not it takes one. */
  Classifier seededBase(Random random) throws Exception {
    int baseSeed = random.nextInt();
    Classifier base = AbstractClassifier.makeCopy(m_Classifier);
    if (base instanceof Randomizable) {
      ((Randomizable) base).setSeed(baseSeed);
    }
    return base;
  }

  @Override
  double[][] predict(Instances rows) throws Exception {
    double[][][] members = memberDistributions(rows);
    double[][] tally = new double[rows.numInstances()][rows.numClasses()];
    if (rows.classAttribute().isNumeric()) {
      for (int i = 0; i < tally.length; i++) {
        tally[i][0] = meanPrediction(members, i);
      }
      return tally;
    }
    for (double[][] member : members) {
      for (int i = 0; i < tally.length; i++) {
        addBallot(member[i], tally[i]);
      }
    }
    for (double[] shares : tally) {
      normalise(shares);
    }
    return tally;
  }

  /** Returns the mean over the members that predict a number for a row, or NaN if none does. */
  private static double meanPrediction(double[][][] members, int row) {
    double sum = 0;
    int count = 0;
    for (double[][] member : members) {
      if (!Double.isNaN(member[row][0])) {
        sum += member[row][0];
        count++;
      }
    }
    return sum / count;
  }

  private void addBallot(double[] distribution, double[] tally) {
    if (voting.equals("average")) {
      for (int c = 0; c < tally.length; c++) {
        tally[c] += distribution[c];
      }
    } else {
      int chosen = firstLargest(distribution);
      tally[chosen] += distribution[chosen] > 0 ? 1 : 0;
    }
  }

  static void normalise(double[] shares) {
    double total = Utils.sum(shares);
    if (total > 0) {
      Utils.normalize(shares, total);
    }
  }

  /** Returns the options of every ensemble, around those of this one. */
  List<Option> listOptionsAround(Option... own) {
    List<Option> options = new ArrayList<>(List.of(own));
    options.add(0, option("I", "number", numIterationsTipText(), USUAL_MEMBERS));
    options.add(option("vote", String.join("|", VOTINGS), votingTipText(), VOTINGS.get(0)));
    options.add(option("S", "number", seedTipText(), 1));
    return options;
  }

  List<String> getOptionsAround(List<String> own) {
    List<String> options = new ArrayList<>(List.of("-I", "" + numIterations));
    options.addAll(own);
    if (!voting.equals(VOTINGS.get(0))) {
      Collections.addAll(options, "-vote", voting);
    }
    Collections.addAll(options, "-S", "" + seed);
    return options;
  }

  @Override
  void setOwnOptions(String[] options) throws Exception {
    numIterations = Integer.parseInt(take("I", options, USUAL_MEMBERS));
    voting = takeWord("vote", options, VOTINGS);
    seed = Integer.parseInt(take("S", options, 1));
  }

  @Override
  void checkOptions() {
    require(numIterations >= 1, "I", "at least 1", numIterations);
  }

  public int getNumIterations() {
    return numIterations;
  }

  public void setNumIterations(int numIterations) {
    this.numIterations = numIterations;
  }

  public String numIterationsTipText() {
    return "The number of members.";
  }

  public SelectedTag getVoting() {
    return menu(VOTINGS, voting);
  }

  public void setVoting(SelectedTag choice) {
    voting = wordOf(choice);
  }

  public String votingTipText() {
    return "Whether to count the members' votes or to average their probabilities. Predictions"
        + " of a numeric class are always averaged.";
  }

  @Override
  public int getSeed() {
    return seed;
  }

  @Override
  public void setSeed(int seed) {
    this.seed = seed;
  }

  public String seedTipText() {
    return "The seed of every random draw. It also replaces a random base's own seed.";
  }
}
