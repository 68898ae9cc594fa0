package io.bennu.api.io;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/**
 * Names stored bytes that pass their checksum and yet do not decode. Decoders are kept quick by
 * leaving most tests to the JVM's bounds checks, so such bytes make them throw anything.
 */
public final class Damage {
  private Damage() {}

  /** For work off the hot paths. */
  public static <T> T decoding(String place, Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (RuntimeException e) {
      throw in(place, e);
    }
  }

  /** What to throw for a decoder's failure. One that is not the bytes' fault stays as it is. */
  public static RuntimeException in(String place, RuntimeException failure) {
    if (failure instanceof BennuException known && known.error() == SqlError.DAMAGED_DATA) {
      return known.at(place);
    } else if (failure instanceof UncheckedIOException
        || (failure instanceof BennuException known && !isAboutContents(known.error()))) {
      return failure;
    }
    return SqlError.DAMAGED_DATA.with(
        "%s does not decode (%s). Restore a backup."
            .formatted(place, failure instanceof BennuException ? failure.getMessage() : failure),
        failure);
  }

  private static boolean isAboutContents(SqlError error) {
    return error == SqlError.STALE_SCHEMA
        || (error != SqlError.UNSUPPORTED && error.sqlState().matches("(22|23|42|54).*"));
  }
}
