package io.bennu.engine.commit;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.WriteRules;
import io.bennu.api.vector.Batch;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write that is ready to be checked and applied.
 *
 * @param checkedFor the definition that the values were found to fit
 * @param readCommit the last commit that the writer had seen, or {@link #BLIND}
 * @param readMillis the time of the snapshot that it read, or {@link #BLIND}
 */
public record TableWrite(
    Table table, Definition checkedFor, KeyedWrite rows, long readCommit, long readMillis) {
  public static final long BLIND = Long.MAX_VALUE;

  /** Refuses a write whose columns or values do not fit today's schema. */
  public static TableWrite of(Table table, Write write, long readCommit) {
    return of(table, write, readCommit, null);
  }

  /** Likewise with a timestamp for each row, as for a {@link KeyedWrite}. */
  public static TableWrite of(
      Table table, Write write, long readCommit, long @Nullable [] timestamps) {
    Definition definition = table.definition();
    requirePlannedFor(table, definition, write);
    List<Column> columns =
        checkValues(table, definition, write.kind(), write.columnIds(), write.rows());
    KeyedWrite rows =
        new KeyedWrite(table.rowKeys(), write.kind(), columns, write.rows(), timestamps);
    long readMillis = write.readAt() instanceof Readers.Pin snapshot ? snapshot.millis() : BLIND;
    return new TableWrite(table, definition, rows, readCommit, readMillis);
  }

  /** Refuses a write that names another version of its table than this one. */
  public static void requirePlannedFor(Table table, Definition definition, Write write) {
    if (write.tableVersion() != Write.ANY_VERSION
        && write.tableVersion() != definition.current().version()) {
      throw table.stale();
    }
  }

  /** Refuses it if the table was altered since, and no longer takes its columns or values. */
  void requireStillFitting() {
    Definition definition = table.definition();
    if (definition.drop() != null) {
      throw table.stale();
    } else if (!definition.equals(checkedFor)) {
      checkValues(
          table,
          definition,
          rows.kind(),
          rows.columns().stream().map(Column::id).toList(),
          rows.rows());
    }
  }

  /** Returns the columns. */
  private static List<Column> checkValues(
      Table table, Definition definition, Write.Kind kind, List<Integer> columnIds, Batch values) {
    List<Column> columns = new ArrayList<>(columnIds.size());
    for (int id : columnIds) {
      Column column = definition.column(id);
      if (column == null) {
        throw table.stale();
      }
      columns.add(column);
    }
    WriteRules.check(definition.current(), kind, columns, values);
    return columns;
  }

  /** A blind write that the store has worked out itself, so that its values are known to fit. */
  public static TableWrite of(Table table, KeyedWrite rows) {
    return new TableWrite(table, table.definition(), rows, BLIND, BLIND);
  }

  /** The same rows, with no conflict to look for. */
  public TableWrite blind() {
    return new TableWrite(table, checkedFor, rows, BLIND, BLIND);
  }
}
