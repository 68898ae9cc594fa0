package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/**
 * Of some stored longs, or prefixes of bytes. If all are NULL, {@code min} is above {@code max}.
 */
record ValueBounds(long min, long max, boolean hasNulls) {
  static final ValueBounds UNKNOWN = new ValueBounds(Long.MIN_VALUE, Long.MAX_VALUE, true);

  static ValueBounds read(ByteReader in) {
    return new ValueBounds(in.getLong(), in.getLong(), in.getBoolean());
  }

  void write(ByteWriter out) {
    out.putLong(min);
    out.putLong(max);
    out.putBoolean(hasNulls);
  }

  ValueBounds union(ValueBounds other) {
    return new ValueBounds(
        Math.min(min, other.min), Math.max(max, other.max), hasNulls || other.hasNulls);
  }
}
