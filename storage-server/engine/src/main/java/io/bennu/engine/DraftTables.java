package io.bennu.engine;

import io.bennu.api.catalog.TableName;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The tables that were made by a {@link Ddl.DraftTable} and are not finished. Any thread may call
 * it.
 */
final class DraftTables {
  private final Catalog catalog;
  private final KeyValueStore entries;

  /** Stands for the session of a table that could not be ended. */
  private static final Object NOBODY = new Object();

  /** By table id, the session that fills it. */
  private final Map<Long, Object> fillers = new ConcurrentHashMap<>();

  DraftTables(Catalog catalog, KeyValueStore entries) {
    this.catalog = catalog;
    this.entries = entries;
  }

  /** The ids of those that the last process left. Some may never have been created. */
  List<Long> leftOver() {
    List<Long> ids = new ArrayList<>();
    entries.forEach(EntryKind.DRAFT.prefix(), (key, none) -> ids.add(EntryKind.number(key, 0)));
    return ids;
  }

  /** Call just before the table is created, which makes this durable. */
  void begin(long tableId, Readers.Pins session) {
    Edits edits = new Edits();
    edits.put(EntryKind.DRAFT.key(tableId), new byte[0]);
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
    fillers.put(tableId, NOBODY);
  }

  boolean isOrphan(long tableId) {
    return NOBODY.equals(fillers.get(tableId));
  }

  List<Long> of(Readers.Pins session) {
    return fillers.keySet().stream()
        .filter(id -> session.equals(fillers.get(id)))
        .toList();
  }

  boolean isHiddenFrom(Readers.Pins session, long tableId) {
    Object filler = fillers.isEmpty() ? null : fillers.get(tableId);
    return filler != null && !filler.equals(session);
  }

  boolean has(long tableId) {
    return !fillers.isEmpty() && fillers.containsKey(tableId);
  }

  boolean hasName(TableName name) {
    return !fillers.isEmpty()
        && catalog.table(name).filter(table -> fillers.containsKey(table.id())).isPresent();
  }
}
