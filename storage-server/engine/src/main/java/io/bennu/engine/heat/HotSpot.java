package io.bennu.engine.heat;

import io.bennu.api.key.Key;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's reads or writes crowd.
 *
 * @param share of those operations, from 0 to 1
 * @param key without its salt, if one key is the spot
 */
record HotSpot(
    Kind kind,
    double share,
    int firstBand,
    int lastBand,
    @Nullable Key key) {
  enum Kind {
    /** One key. */
    KEY,
    /** Neighbouring keys, each by itself. */
    RANGE,
    /** Neighbouring keys, mostly by range scans. */
    SCANS,
    /** Keys are written in order, so the spot moves. */
    SEQUENCE
  }

  /** Whether salt would spread it, were there none. */
  boolean yieldsToSalt() {
    return kind == Kind.RANGE || kind == Kind.SEQUENCE;
  }

  String advice(boolean writes, boolean salted, boolean raw) {
    if (kind == Kind.KEY) {
      return "Salt cannot help, as a key always lies in one bucket. "
          + (writes
              ? "Spread the row over several, with a shard number in the key, and add them up to read."
              : "Cache the row in the application, if it may be a little stale.");
    } else if (kind == Kind.SCANS) {
      return "Salt cannot help, as each scan would then visit every bucket. Narrow the scans, or"
          + " cache their results.";
    } else if (salted) {
      return "The table is salted already. Lead the key with a part that varies more.";
    } else if (raw) {
      return "Start the row key with a hash, or with a part that varies more.";
    }
    return "Salt the table (SALT_BUCKETS), or lead the key with a part that varies more. That pays"
        + " once ranges lie on different servers; on one machine, salt only slows short range scans."
        + (kind == Kind.SEQUENCE ? " A single load of sorted rows needs no remedy." : "");
  }
}
