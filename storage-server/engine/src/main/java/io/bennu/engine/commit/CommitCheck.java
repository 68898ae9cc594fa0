package io.bennu.engine.commit;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a commit against what was committed before it. Needs the commit lock. */
final class CommitCheck {
  private record RowId(long tableId, Key key) {}

  /** Whether each row that the commit has written so far exists, if a later write will ask. */
  private final @Nullable Map<RowId, Boolean> written;

  private CommitCheck(boolean remember) {
    written = remember ? new HashMap<>() : null;
  }

  static void check(List<TableWrite> writes, Stamp stamp) {
    boolean asksExistence = false;
    long rowCount = 0;
    for (TableWrite write : writes) {
      requireWritable(write, stamp);
      asksExistence |= write.rows().kind() == Write.Kind.INSERT || missingColumn(write) != null;
      rowCount += write.rows().rows().size();
    }
    CommitCheck check = new CommitCheck(asksExistence && rowCount > 1);
    for (TableWrite write : writes) {
      if (asksExistence || write.readCommit() != TableWrite.BLIND) {
        check.checkRows(write);
      }
    }
  }

  private static void requireWritable(TableWrite write, Stamp stamp) {
    Table table = write.table();
    Definition definition = table.definition();
    boolean stale = definition.drop() != null;
    for (int id : write.rows().columnsSet()) {
      stale |= definition.column(id) == null;
    }
    if (stale) {
      throw table.stale();
    }
    if (stamp.timestamp() < table.tablets().horizon()) {
      throw table.tooOld(table.tablets().horizon());
    }
  }

  /** A NOT NULL column that the write leaves out, which only an existing row may do. */
  private static @Nullable Column missingColumn(TableWrite write) {
    if (write.rows().kind() != Write.Kind.DELETE) {
      for (Column column : write.table().definition().required()) {
        if (Arrays.binarySearch(write.rows().columnsSet(), column.id()) < 0) {
          return column;
        }
      }
    }
    return null;
  }

  private void checkRows(TableWrite write) {
    Table table = write.table();
    KeyedWrite rows = write.rows();
    BytesVector keys = rows.keys();
    Column missing = missingColumn(write);
    for (int row = 0; row < rows.rows().size(); row++) {
      int start = keys.start(row);
      int end = keys.end(row);
      Rows stored = table
          .tablets()
          .holding(keys.data(), start, end)
          .find(keys.data(), start, end, rows.hash(row));
      VersionFinder finder = stored == null ? null : new VersionFinder(stored, Visibility.ALL);
      int number = stored == null ? -1 : stored.from();
      if (finder != null && finder.changedAfter(number, write.readCommit())) {
        throw SqlError.CONFLICT.with(
            "Row %s of %s was changed by another transaction after this one read it. Run the transaction again."
                .formatted(table.rowKeys().codec().describe(rows.rows(), row), table.name()));
      }
      Boolean earlier = written == null
          ? null
          : written.put(
              new RowId(table.id(), KeySearch.keyAt(keys, row)), rows.kind() != Write.Kind.DELETE);
      if (rows.kind() == Write.Kind.INSERT || missing != null) {
        boolean exists = earlier != null ? earlier : finder != null && finder.exists(number);
        if (exists && rows.kind() == Write.Kind.INSERT) {
          throw table.rowKeys().codec().duplicate(rows.rows(), row);
        } else if (!exists && missing != null) {
          throw missing.nullRefused(table.name());
        }
      }
    }
  }
}
