package weka.classifiers;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import weka.classifiers.lazy.FastIB1;
import weka.classifiers.lazy.IB1Shared;
import weka.core.BatchPredictor;
import weka.core.HeapReserve;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.Utils;

/** A trained classifier whose every prediction can start from the state that training left. */
public final class FittedModel {
  private final Classifier classifier;
  private final PredictionState fitted;

  private FittedModel(Classifier classifier) throws Exception {
    this.classifier = classifier;
    fitted = new PredictionState(classifier);
  }

  /** Trains a classifier on a copy of the rows, since some, unlike FastIB1, change them. */
  public static FittedModel fit(Classifier classifier, Instances train) throws Exception {
    stopIfInterrupted();
    return HeapReserve.guard(() -> {
      classifier.buildClassifier(classifier instanceof FastIB1 ? train : new Instances(train));
      return new FittedModel(classifier);
    });
  }

  public synchronized Classifier classifier() throws Exception {
    fitted.restore();
    return classifier;
  }

  /** Returns the members of Bagging, RandomSubSpace and their kin, which this model still uses. */
  public synchronized FittedModel[] members() throws Exception {
    Classifier[] members = ((IteratedSingleClassifierEnhancer) classifier()).m_Classifiers;
    FittedModel[] models = new FittedModel[members.length];
    for (int i = 0; i < models.length; i++) {
      models[i] = new FittedModel(members[i]);
    }
    return models;
  }

  /**
   * Returns the rows' distributions end to end, as WEKA's Evaluation would obtain them. Unless it
   * is null, {@code shared} serves the table that the rows were taken from.
   */
  public synchronized double[] distributions(Instances rows, boolean resume, IB1Shared shared)
      throws Exception {
    return HeapReserve.guard(() -> {
      Instances unlabelled = new Instances(rows);
      unlabelled.forEach(Instance::setClassMissing);
      return shared == null ? predict(unlabelled, resume)
          : shared.during(rows, unlabelled, () -> predict(unlabelled, resume));
    });
  }

  private double[] predict(Instances rows, boolean resume) throws Exception {
    if (!resume) {
      fitted.restore();
    }
    int classes = rows.numClasses();
    double[] flat = new double[Math.multiplyExact(rows.numInstances(), classes)];
    double[][] batch = inOneBatch(rows, resume);
    for (int i = 0; i < rows.numInstances(); i++) {
      stopIfInterrupted();
      double[] distribution =
          batch != null ? batch[i] : classifier.distributionForInstance(rows.instance(i));
      System.arraycopy(distribution, 0, flat, i * classes, classes);
    }
    return flat;
  }

  /** Returns null where the rows must be predicted one at a time. */
  private double[][] inOneBatch(Instances rows, boolean resume) throws Exception {
    if (!(classifier instanceof BatchPredictor)
        || !((BatchPredictor) classifier).implementsMoreEfficientBatchPrediction()) {
      return null;
    }
    PredictionState before = resume ? new PredictionState(classifier) : fitted;
    double[][] batch = ((BatchPredictor) classifier).distributionsForInstances(rows);
    for (double[] distribution : batch) {
      if (Utils.sum(distribution) == 0) {
        // Bagging and its kin turn a member's exception into zeros; row by row, it is thrown.
        before.restore();
        return null;
      }
    }
    return batch;
  }

  public synchronized byte[] toBytes() throws Exception {
    return serialise(classifier());
  }

  public static FittedModel of(Classifier trained) throws Exception {
    return new FittedModel(trained);
  }

  /** Reads a trained classifier, refusing every class that a WEKA model has no need of. */
  public static FittedModel fromBytes(byte[] bytes, String filterPattern) throws Exception {
    return new FittedModel((Classifier) readFiltered(bytes, filterPattern, 1)[0]);
  }

  /** Reads one object, and then as many more as there are, up to a number. */
  public static Object[] readFiltered(byte[] bytes, String filterPattern, int most)
      throws Exception {
    BufferedInputStream source = new BufferedInputStream(new ByteArrayInputStream(bytes));
    ObjectInputFilter named = ObjectInputFilter.Config.createFilter(filterPattern);
    StringBuilder refused = new StringBuilder();
    try (ObjectInputStream in = open(source)) {
      in.setObjectInputFilter(info -> {
        // A hash table has a few slots an entry; any other array needs a byte an element.
        boolean oversized = info.arrayLength() > 1024 + 8L * bytes.length;
        ObjectInputFilter.Status status =
            oversized ? ObjectInputFilter.Status.REJECTED : named.checkInput(info);
        if (status == ObjectInputFilter.Status.REJECTED && refused.length() == 0) {
          refused.append(info.serialClass() == null ? "data" : info.serialClass().getName());
        }
        return status;
      });
      List<Object> objects = new ArrayList<>();
      do {
        objects.add(in.readObject());
      } while (objects.size() < most && source.available() > 0);
      return objects.toArray();
    } catch (IOException error) {
      if (refused.length() > 0) {
        throw new IOException("it holds " + refused + ", which is no part of a WEKA model");
      }
      throw error;
    }
  }

  /** Reads a trained classifier from a source that is trusted already, such as a pickle. */
  public static FittedModel fromTrustedBytes(byte[] bytes) throws Exception {
    return new FittedModel((Classifier) deserialise(bytes));
  }

  public static byte[] serialise(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  public static Object deserialise(byte[] bytes) throws Exception {
    try (ObjectInputStream in = open(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    }
  }

  /** WEKA's stream finds the classes of its packages too. */
  private static ObjectInputStream open(InputStream source) throws IOException {
    return SerializationHelper.getObjectInputStream(source);
  }

  private static void stopIfInterrupted() throws InterruptedException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
  }
}
