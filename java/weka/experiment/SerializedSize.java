package weka.experiment;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import weka.classifiers.lazy.FastIB1;
import weka.core.Instance;

/** The Experimenter's measures of size, counted without keeping the bytes. */
public final class SerializedSize {
  private SerializedSize() {}

  /** Returns the length of an object's serialised form. */
  public static double of(Object object) throws IOException {
    Counter counter = new Counter();
    new ObjectOutputStream(counter).writeObject(object);
    return counter.bytes;
  }

  /**
   * Returns the size of a model, or NaN if it keeps training rows: serialising those takes longer
   * than a lazy learner needs for the whole fold.
   */
  public static double ofModel(Object model) throws IOException {
    Counter counter = new Counter();
    try {
      new RowlessStream(counter).writeObject(model);
    } catch (KeepsRows | NotSerializableException unmeasured) {
      return Double.NaN;
    }
    return counter.bytes;
  }

  private static final class Counter extends OutputStream {
    long bytes;

    @Override
    public void write(int value) {
      bytes++;
    }

    @Override
    public void write(byte[] values, int offset, int length) {
      bytes += length;
    }
  }

  private static final class RowlessStream extends ObjectOutputStream {
    RowlessStream(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      if (object instanceof Instance || object instanceof FastIB1) {
        throw new KeepsRows();
      }
      return object;
    }
  }

  private static final class KeepsRows extends RuntimeException {
    private static final long serialVersionUID = 1L;

    KeepsRows() {
      super(null, null, false, false);
    }
  }
}
