package weka.classifiers;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.util.ArrayList;
import java.util.List;
import weka.core.SerializationHelper;

/** Reads serialised objects that are not trusted, through a filter on the classes they name. */
public final class GuardedStream {
  private GuardedStream() {}

  /** Reads one object, and then as many more as there are, up to a number. */
  public static Object[] read(byte[] bytes, String filterPattern, int most) throws Exception {
    BufferedInputStream source = new BufferedInputStream(new ByteArrayInputStream(bytes));
    ObjectInputFilter named = ObjectInputFilter.Config.createFilter(filterPattern);
    StringBuilder refused = new StringBuilder();
    try (ObjectInputStream in = SerializationHelper.getObjectInputStream(source)) {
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
}
