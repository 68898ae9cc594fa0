package io.bennu.engine.catalog;

import io.bennu.api.admin.BackupContents;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.util.concurrent.ThreadLocalRandom;

/** A random number that a database gets with its first DDL, and shares only with its copies. */
public final class Origin {
  private final long number;

  Origin(KeyValueStore entries) {
    long stored = of(entries);
    this.number = stored == BackupContents.NO_ORIGIN
        ? ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE)
        : stored;
  }

  /** {@link BackupContents#NO_ORIGIN} until the first DDL. */
  public static long of(KeyValueStore entries) {
    byte[] stored = entries.get(EntryKind.ORIGIN.key());
    return stored == null ? BackupContents.NO_ORIGIN : Bytes.getLong(stored, 0);
  }

  void put(Edits edits) {
    ByteWriter out = new ByteWriter(Long.BYTES);
    out.putLong(number);
    edits.put(EntryKind.ORIGIN.key(), out.toArray());
  }
}
