package weka.core;

import java.io.PrintStream;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Standard error for repeated runs, in which WEKA would give the same warnings again and again. */
public final class OnceEach extends PrintStream {
  private final Set<String> seen = ConcurrentHashMap.newKeySet();
  private final PrintStream shown;

  public OnceEach(PrintStream shown) {
    super(shown, true);
    this.shown = shown;
  }

  @Override
  public void println(String line) {
    if (seen.add(String.valueOf(line))) {
      shown.println(line);
    }
  }

  @Override
  public void println(Object line) {
    println(String.valueOf(line));
  }
}
