package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.error.SqlError;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes one session's writes to the committer: confined, measured and checked against the schema.
 */
final class SessionWrites {
  /** Is given writes that are ready for the committer, and the size of their values. */
  private interface Action {
    long apply(List<TableWrite> writes, long valueBytes);
  }

  private final Engine engine;
  private final Catalog catalog;
  private final Access access;
  private final Readers.Pins pins;

  SessionWrites(Engine engine, Access access, Readers.Pins pins) {
    this.engine = engine;
    this.catalog = engine.parts().catalog();
    this.access = access;
    this.pins = pins;
  }

  long commit(Commit commit) {
    return prepared(
        commit.writes(),
        (writes, bytes) -> engine
            .committer()
            .commit(
                writes,
                bytes,
                commit.timestamp(),
                (Readers.Pin) commit.reads(),
                access.tenant(),
                pins));
  }

  void check(List<Write> given) {
    prepared(given, (writes, bytes) -> {
      engine.committer().check(writes);
      return 0;
    });
  }

  private long prepared(List<Write> given, Action action) {
    try {
      List<Write> confined = new ArrayList<>(given.size());
      for (Write write : given) {
        confined.add(access.confine(write));
      }
      try (CommitMemory memory = new CommitMemory(confined, catalog, engine.resources())) {
        engine.resources().maintenance().awaitRoom(engine.compactor(), memory.valueBytes());
        List<TableWrite> writes = new ArrayList<>(confined.size());
        for (Write write : confined) {
          writes.add(tableWrite(write));
        }
        return action.apply(writes, memory.valueBytes());
      }
    } catch (OutOfMemoryError e) {
      throw SqlError.OUT_OF_MEMORY.with(
          "The heap ran out during a commit, and nothing was written. Commit fewer rows at a time, or raise -Xmx.",
          e);
    }
  }

  private TableWrite tableWrite(Write write) {
    Table table = catalog.get(write.tableId());
    long readCommit =
        write.readAt() == null ? TableWrite.BLIND : ((Readers.Pin) write.readAt()).commit();
    if (!table.atCommit(readCommit).equals(table)) {
      throw SqlError.CONFLICT.with(
          "Table %s was truncated after this transaction read it. Run the transaction again."
              .formatted(table.name()));
    }
    return TableWrite.of(table, write, readCommit);
  }
}
