package io.bennu.engine;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.shared.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The tables that were made by a {@link Ddl.DraftTable} and are not finished. Any thread may call
 * it.
 */
final class DraftTables {
  /** Stands for the session of a table that could not be ended. */
  private static final Object NOBODY = new Object();

  private final KeyValueStore entries;

  /** Null unless there are other processes. */
  private final @Nullable Cluster cluster;

  /** By table id, the session of this process that fills it. */
  private final Map<Long, Object> fillers = new ConcurrentHashMap<>();

  DraftTables(KeyValueStore entries, @Nullable Cluster cluster) {
    this.entries = entries;
    this.cluster = cluster;
  }

  /** The ids of all, whichever process began them. Some may never have been created. */
  List<Long> marked() {
    List<Long> ids = new ArrayList<>();
    entries.forEach(EntryKind.DRAFT.prefix(), (key, filler) -> ids.add(EntryKind.number(key, 0)));
    return ids;
  }

  /** Call just before the table is created, which makes this durable. */
  void begin(long tableId, Readers.Pins session) {
    ByteWriter filler = new ByteWriter(Long.BYTES);
    if (cluster != null) {
      filler.putLong(cluster.work().processId());
    }
    Edits edits = new Edits();
    edits.put(EntryKind.DRAFT.key(tableId), filler.toArray());
    entries.write(edits, false);
    fillers.put(tableId, session);
  }

  /** The table, if it still exists, is an ordinary one from now on. */
  void end(long tableId) {
    Edits edits = new Edits();
    edits.delete(EntryKind.DRAFT.key(tableId));
    entries.write(edits, true);
    fillers.remove(tableId);
  }

  /** Hides the table from all. */
  void orphan(long tableId) {
    if (cluster == null) {
      fillers.put(tableId, NOBODY);
    } else {
      // Its mark may be gone, or may never have been stored and now be another process's.
      fillers.remove(tableId);
    }
  }

  /** Whether it is a draft that nobody will finish. Needs the {@link DdlLock}. */
  boolean isOrphan(long tableId) {
    Object filler = fillers.get(tableId);
    if (cluster == null) {
      return filler == null || filler.equals(NOBODY);
    }
    byte[] mark = sharedMark(tableId);
    if (filler != null || mark == null) {
      return false;
    }
    long processId = Bytes.getLong(mark, 0);
    return processId == cluster.work().processId() || !cluster.work().isAlive(processId);
  }

  List<Long> of(Readers.Pins session) {
    return fillers.keySet().stream()
        .filter(id -> session.equals(fillers.get(id)))
        .toList();
  }

  boolean isHiddenFrom(Readers.Pins session, long tableId) {
    return has(tableId) && !session.equals(fillers.get(tableId));
  }

  boolean has(long tableId) {
    return cluster == null
        ? !fillers.isEmpty() && fillers.containsKey(tableId)
        : sharedMark(tableId) != null;
  }

  private byte @Nullable [] sharedMark(long tableId) {
    return cluster == null ? null : entries.get(EntryKind.DRAFT.key(tableId));
  }
}
