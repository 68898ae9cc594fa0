package io.bennu.api.guard;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The keys that a commit has deleted so far. A row that it writes under one of them is new. */
final class DeletedKeys {
  /** What a commit in pieces may keep. Any other has all its rows in memory anyway. */
  static final long MAX_STAGED_BYTES = 16 << 20;

  private static final int BYTES_PER_ENTRY = 80;

  private final Map<Long, Set<Key>> byTable = new HashMap<>();

  /** The tables with deleted keys that are not kept. */
  private final Set<Long> incomplete = new HashSet<>();

  private long room;

  DeletedKeys(long maxBytes) {
    room = maxBytes;
  }

  void add(long tableId, Supplier<List<Key>> keys) {
    if (incomplete.contains(tableId)) {
      return;
    }
    Set<Key> kept = byTable.computeIfAbsent(tableId, id -> new HashSet<>());
    for (Key key : keys.get()) {
      if (room < 0) {
        addUnknown(tableId);
        return;
      } else if (kept.add(key)) {
        room -= BYTES_PER_ENTRY + key.bytes().length;
      }
    }
  }

  void addUnknown(long tableId) {
    incomplete.add(tableId);
  }

  /** Refuses the commit if it cannot tell. */
  boolean contains(long tableId, Key key) {
    boolean found = byTable.getOrDefault(tableId, Set.of()).contains(key);
    if (!found && incomplete.contains(tableId)) {
      throw SqlError.LIMIT_EXCEEDED.with("This transaction deletes too many rows to tell which"
          + " of its later rows are new, and need the defaults of columns that the user may not"
          + " set. Commit the deletes first.");
    }
    return found;
  }
}
