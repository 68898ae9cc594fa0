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
  private Origin() {}

  /** {@link BackupContents#NO_ORIGIN} until the first DDL. */
  public static long of(KeyValueStore entries) {
    byte[] stored = entries.get(EntryKind.ORIGIN.key());
    return stored == null ? BackupContents.NO_ORIGIN : Bytes.getLong(stored, 0);
  }

  static void putIfMissing(KeyValueStore entries, Edits edits) {
    if (of(entries) == BackupContents.NO_ORIGIN) {
      ByteWriter out = new ByteWriter(Long.BYTES);
      out.putLong(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE));
      edits.put(EntryKind.ORIGIN.key(), out.toArray());
    }
  }
}
