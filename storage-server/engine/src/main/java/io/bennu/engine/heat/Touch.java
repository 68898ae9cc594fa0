package io.bennu.engine.heat;

import io.bennu.api.key.Key;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one read or write, without their salt.
 *
 * @param end null if the start is one whole key. Otherwise it is a scan, and equal bounds mean that
 *     it stayed near them.
 */
record Touch(Key start, @Nullable Key end) {
  private static final int OBJECT_BYTES = 64;

  boolean isScan() {
    return end != null;
  }

  int byteSize() {
    return OBJECT_BYTES
        + start.bytes().length
        + (end == null ? 0 : OBJECT_BYTES + end.bytes().length);
  }
}
