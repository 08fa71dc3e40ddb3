package weka.classifiers;

import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.regex.Pattern;
import weka.classifiers.meta.Vote;
import weka.classifiers.misc.InputMappedClassifier;
import weka.core.stopwords.AbstractStopwords;
import weka.core.stopwords.RegExpFromFile;
import weka.core.stopwords.WordsFromFile;
import weka.filters.unsupervised.attribute.NumericTransform;
import weka.filters.unsupervised.attribute.StringToWordVector;

/**
 * Looks through a model for settings that would make WEKA use a file or call a Java method by its
 * name. A class filter cannot see these, as they are the values of harmless classes.
 */
public final class OutsideReferences extends ObjectOutputStream {
  private static final Pattern JAVA_CALL = Pattern.compile("java\\s*\\([\\s(]*['\"]");

  private OutsideReferences() throws IOException {
    super(OutputStream.nullOutputStream());
    enableReplaceObject(true);
  }

  public static void refuse(Object model) throws IOException {
    try (OutsideReferences visitor = new OutsideReferences()) {
      visitor.writeObject(model);
    }
  }

  @Override
  protected Object replaceObject(Object part) throws IOException {
    if (holdsItsStopWords(part)) {
      return null;
    }
    String reference = referenceOf(part);
    if (reference != null) {
      throw new IOException("it depends on " + reference);
    }
    return part;
  }

  /** Whether this is a list of stop words that has read its file, which it never opens again. */
  private static boolean holdsItsStopWords(Object part) throws IOException {
    if (part.getClass() != WordsFromFile.class && part.getClass() != RegExpFromFile.class) {
      return false;
    }
    try {
      Field hasRead = AbstractStopwords.class.getDeclaredField("m_Initialized");
      hasRead.setAccessible(true);
      return hasRead.getBoolean(part);
    } catch (ReflectiveOperationException error) {
      throw new IOException(error);
    }
  }

  private static String referenceOf(Object part) {
    if (part instanceof File) {
      // WEKA stores the working folder for a file that is not set.
      return ((File) part).exists() && !((File) part).isDirectory() ? "the file " + part : null;
    }
    if (part instanceof InputMappedClassifier) {
      String path = ((InputMappedClassifier) part).getModelPath();
      return path == null || path.isEmpty() ? null : "the file " + path;
    }
    if (part instanceof Vote) {
      File[] files = ((Vote) part).getPreBuiltClassifiers();
      return files.length == 0 ? null : "the file " + files[0];
    }
    if (part instanceof StringToWordVector) {
      File file = ((StringToWordVector) part).getDictionaryFileToSaveTo();
      boolean unset = file == null || file.getPath().matches("(-- set me --)?");
      return unset ? null : "the file " + file;
    }
    if (part instanceof NumericTransform) {
      String name = ((NumericTransform) part).getClassName();
      return name.matches("java\\.lang\\.(Strict)?Math") ? null : "the Java class " + name;
    }
    boolean callsJava = part instanceof String && JAVA_CALL.matcher((String) part).find();
    return callsJava ? "an expression that calls Java" : null;
  }
}
