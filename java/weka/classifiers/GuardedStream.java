package weka.classifiers;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import weka.core.Attribute;
import weka.core.WekaPackageClassLoaderManager;

/** Reads serialised objects that are not trusted, through a filter on the classes they name. */
public final class GuardedStream extends ObjectInputStream {
  private final ObjectInputFilter allowed;

  /** A hash table has a few slots an entry; anything else needs a byte an element. */
  private final long mostElements;

  /** How many elements each collection has, with those of the collections in it. */
  private final Map<Object, Long> sizes = new IdentityHashMap<>();

  /** The loaders of the classes read so far. Only a package's own loader finds its libraries. */
  private final Set<ClassLoader> loaders = new LinkedHashSet<>();
  private String refused;

  private GuardedStream(InputStream source, String filterPattern) throws IOException {
    super(source);
    allowed = ObjectInputFilter.Config.createFilter(filterPattern);
    mostElements = 1024 + 8L * source.available();
    setObjectInputFilter(this::check);
    enableResolveObject(true);
  }

  /** Reads one object, and then as many more as there are, up to a number. */
  public static Object[] read(byte[] bytes, String filterPattern, int most) throws Exception {
    InputStream source = new ByteArrayInputStream(bytes);
    GuardedStream in = new GuardedStream(source, filterPattern);
    try (in) {
      List<Object> objects = new ArrayList<>();
      do {
        objects.add(in.readObject());
      } while (objects.size() < most && source.available() > 0);
      return objects.toArray();
    } catch (IOException error) {
      if (in.refused != null) {
        throw new IOException("it holds " + in.refused + ", which is no part of a WEKA model");
      }
      throw error;
    }
  }

  private ObjectInputFilter.Status check(ObjectInputFilter.FilterInfo info) {
    ObjectInputFilter.Status status = info.arrayLength() > mostElements
        ? ObjectInputFilter.Status.REJECTED : allowed.checkInput(info);
    if (status == ObjectInputFilter.Status.REJECTED && refused == null) {
      refused = info.serialClass() == null ? "data" : info.serialClass().getName();
    }
    return status;
  }

  @Override
  protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
    ObjectStreamClass stored = super.readClassDescriptor();
    String name = stored.getName();
    // These two kept their version numbers when they changed, so Java would read them half empty.
    if (name.equals(Classifier.class.getName())
        || name.equals(Attribute.class.getName()) && stored.getField("m_AttributeInfo") == null) {
      throw new IOException("it comes from an older WEKA");
    }
    // The Swing list that holds a set-up's files has another version number in each Java.
    if (name.startsWith("javax.swing.")) {
      ObjectStreamClass local = ObjectStreamClass.lookup(resolveClass(stored));
      if (local == null || !fieldsOf(local).equals(fieldsOf(stored))) {
        throw new InvalidClassException(name, "local class incompatible");
      }
      return local;
    }
    return stored;
  }

  private static String fieldsOf(ObjectStreamClass descriptor) {
    return List.of(descriptor.getFields()).toString();
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass stored)
      throws IOException, ClassNotFoundException {
    String element = stored.getName().replaceAll("^\\[+L|;$", "");
    loaders.add(
        WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager().getLoaderForClass(element));
    for (ClassLoader loader : loaders) {
      try {
        return Class.forName(stored.getName(), false, loader);
      } catch (ClassNotFoundException absent) {
        continue;
      }
    }
    throw new ClassNotFoundException(element);
  }

  /**
   * Refuses a collection that is far larger than its file. A few kilobytes of sets that share their
   * members can stand for more elements than a set around them could ever hash.
   */
  @Override
  protected Object resolveObject(Object part) throws IOException {
    if (part instanceof Map) {
      note(part, sizeOf(((Map<?, ?>) part).keySet()) + sizeOf(((Map<?, ?>) part).values()));
    } else if (part instanceof List || part instanceof Set) {
      note(part, sizeOf((Collection<?>) part));
    }
    return part;
  }

  private long sizeOf(Collection<?> members) {
    long size = 0;
    for (Object member : members) {
      boolean holdsMore = member instanceof Collection || member instanceof Map;
      size += 1 + (holdsMore ? sizes.getOrDefault(member, 0L) : 0);
    }
    return size;
  }

  private void note(Object collection, long size) throws IOException {
    if (size > mostElements) {
      throw new IOException("it holds collections that are nested as no WEKA model's are");
    }
    sizes.put(collection, size);
  }
}
