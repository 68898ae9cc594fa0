package io.bennu.cluster.door;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.UUID;

/** Whoever knows the id of an errand or a connection owns it, so ids are random and never shown. */
final class Ids {
  private Ids() {}

  static UUID read(ByteReader in) {
    return new UUID(in.getLong(), in.getLong());
  }

  static void write(UUID id, ByteWriter out) {
    out.putLong(id.getMostSignificantBits());
    out.putLong(id.getLeastSignificantBits());
  }
}
