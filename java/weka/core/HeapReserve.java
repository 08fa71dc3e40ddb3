package weka.core;

import java.lang.ref.SoftReference;
import java.util.concurrent.Callable;

/**
 * Keeps room for reporting a full heap. JPype allocates while it turns an exception into Python's,
 * and aborts the process if it cannot.
 */
public final class HeapReserve {
  private static final int BYTES = 1 << 19;

  /** Java frees this to let a small call succeed, so that it is {@link #renew} that fails. */
  private static volatile SoftReference<byte[]> cushion = new SoftReference<>(null);

  private static volatile byte[] reserve;

  private HeapReserve() {}

  /** Sets the room aside again, if it has been used. */
  public static void renew() throws Exception {
    if (reserve == null || cushion.get() == null) {
      guard(() -> {
        reserve = reserve == null ? new byte[BYTES] : reserve;
        return cushion = new SoftReference<>(new byte[BYTES]);
      });
    }
  }

  /** Does work that may fill the heap with objects that outlive it. */
  public static <T> T guard(Callable<T> work) throws Exception {
    try {
      return work.call();
    } catch (OutOfMemoryError error) {
      reserve = null;
      throw error;
    }
  }
}
