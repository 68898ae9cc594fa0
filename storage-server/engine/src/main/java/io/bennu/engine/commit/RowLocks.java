package io.bennu.engine.commit;

import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The rows that recent commits locked without writing them, so that they conflict as if they had.
 * Only open snapshots can ask, so nothing of it is stored. Every method needs the commit lock.
 */
final class RowLocks {
  /** Past this, the oldest locks count as locks on their whole table. */
  private static final long MAX_BYTES = 16 << 20;

  /** Asking for the oldest open read takes time, so it is put off until this much has gathered. */
  private static final long FIRST_PRUNING_BYTES = 64 << 10;

  private static final long ENTRY_OVERHEAD = 140;

  private final Readers readers;

  /** In commit order. */
  private final Map<RowId, Long> rows = new LinkedHashMap<>();

  private final Map<Long, Long> wholeTables = new HashMap<>();
  private long lastCommit;
  private long byteSize;
  private long pruneAt = FIRST_PRUNING_BYTES;

  RowLocks(Readers readers) {
    this.readers = readers;
  }

  void add(TableWrite lock, long commit) {
    for (int row = 0; row < lock.rows().rows().size(); row++) {
      add(new RowId(lock.table().id(), KeySearch.keyAt(lock.rows().keys(), row)), commit);
    }
  }

  private void add(RowId id, long commit) {
    lastCommit = commit;
    byteSize += rows.remove(id) == null ? byteSize(id.key()) : 0;
    rows.put(id, commit);
    if (byteSize > pruneAt) {
      prune();
    }
  }

  /** Takes over the locks of one commit that were gathered apart. */
  void addAll(RowLocks gathered, long commit) {
    for (long tableId : gathered.wholeTables.keySet()) {
      wholeTables.put(tableId, commit);
      lastCommit = commit;
    }
    gathered.rows.keySet().forEach(id -> add(id, commit));
  }

  /** A copy to ask without the commit lock. */
  RowLocks copy() {
    RowLocks copy = new RowLocks(readers);
    copy.rows.putAll(rows);
    copy.wholeTables.putAll(wholeTables);
    copy.lastCommit = lastCommit;
    return copy;
  }

  private static long byteSize(Key key) {
    return ENTRY_OVERHEAD + key.bytes().length;
  }

  private void prune() {
    long oldestRead = readers.oldestCommit();
    wholeTables.values().removeIf(commit -> commit <= oldestRead);
    for (Iterator<Map.Entry<RowId, Long>> oldest = rows.entrySet().iterator(); oldest.hasNext(); ) {
      Map.Entry<RowId, Long> lock = oldest.next();
      if (lock.getValue() > oldestRead) {
        if (byteSize <= MAX_BYTES / 2) {
          break;
        }
        wholeTables.put(lock.getKey().tableId(), lock.getValue());
      }
      byteSize -= byteSize(lock.getKey().key());
      oldest.remove();
    }
    pruneAt = Math.max(FIRST_PRUNING_BYTES, 2 * byteSize);
  }

  boolean hasAnyAfter(long commit) {
    return lastCommit > commit;
  }

  boolean isLockedAfter(long tableId, BytesVector keys, int row, long commit) {
    return lastCommit > commit
        && (wholeTables.getOrDefault(tableId, 0L) > commit
            || rows.getOrDefault(new RowId(tableId, KeySearch.keyAt(keys, row)), 0L) > commit);
  }
}
