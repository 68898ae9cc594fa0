package io.bennu.api.type;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;

/** The limits on one value. */
public final class ValueSize {
  /** A twelfth of the heap, as a value is copied several times on its way to the caller. */
  private static final long MOST_BUILT = MemoryBudget.PROCESS.total() / 8;

  private ValueSize() {}

  /** Refuses a value of this many bytes before a statement builds it. It is named as "An array". */
  public static void checkBuilt(String value, double bytes) {
    if (bytes > DataType.MAX_VALUE_BYTES) {
      throw tooLarge(value);
    }
    checkMemory(value, bytes);
  }

  /** Likewise for what a value takes in memory, where that is more than it takes stored. */
  public static void checkMemory(String value, double bytes) {
    if (bytes > MOST_BUILT) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "%s would take more than %d MB, a twelfth of the heap. Ask for a smaller one, or raise -Xmx."
              .formatted(value, MOST_BUILT >> 20));
    }
  }

  public static BennuException tooLarge(String value) {
    return SqlError.LIMIT_EXCEEDED.with(
        "%s is larger than %d MB, the limit of one value. Split it over several rows."
            .formatted(value, DataType.MAX_VALUE_BYTES >> 20));
  }
}
