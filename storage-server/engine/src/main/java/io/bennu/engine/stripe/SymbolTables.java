package io.bennu.engine.stripe;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.io.ByteReader;
import io.bennu.engine.blob.Blob;
import java.util.Arrays;

/**
 * Reads stored {@link Symbols}. The groups that one compaction writes mostly have copies of one
 * table, known by its random id, so a few MB of them spare nearly every get a read.
 */
final class SymbolTables {
  private static final int MAX_KEPT = 1024;

  private static final Cache<Long, byte[]> KEPT =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_KEPT).build();

  private SymbolTables() {}

  /** The table is the chunk that has this start in the blob. */
  static byte[] read(Blob blob, int start, long id) {
    byte[] table = KEPT.getIfPresent(id);
    if (table == null) {
      ByteReader in = blob.readChunks(
              chunk -> start + chunk * (Symbols.TABLE_BYTES + Integer.BYTES), 0, 1)
          .at(start);
      table = Arrays.copyOfRange(in.array(), in.position(), in.position() + Symbols.TABLE_BYTES);
      KEPT.put(id, table);
    }
    return table;
  }
}
