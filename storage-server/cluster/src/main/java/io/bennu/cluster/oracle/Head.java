package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/**
 * What every reply of the oracle starts with.
 *
 * @param epoch tells this oracle from those before and after it
 * @param firstId the first of {@link #IDS} transaction ids for the front, which exceed every id and
 *     commit number so far
 */
record Head(long epoch, long published, long millis, long catalogVersion, long firstId) {
  static final int IDS = 16;

  void write(ByteWriter out) {
    out.putLong(epoch);
    out.putLong(published);
    out.putLong(millis);
    out.putLong(catalogVersion);
    out.putLong(firstId);
  }

  static Head read(ByteReader in) {
    return new Head(in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong());
  }
}
