package io.bennu.api.copy;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;

/** How many items there were, and a checksum of them that does not depend on their order. */
public record Tally(long count, long checksum) {
  public static final Tally NONE = new Tally(0, 0);

  /** With one more item, which is all that the writer holds. */
  public Tally with(ByteWriter item) {
    return new Tally(count + 1, checksum + Bytes.hash(item.array(), 0, item.size()));
  }
}
