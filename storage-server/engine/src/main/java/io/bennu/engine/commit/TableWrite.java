package io.bennu.engine.commit;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.WriteRules;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.List;

/**
 * A write that is ready to be checked and applied.
 *
 * @param readCommit the last commit that the writer had seen, or {@link #BLIND}
 */
public record TableWrite(Table table, KeyedWrite rows, long readCommit) {
  public static final long BLIND = Long.MAX_VALUE;

  /** Refuses a write whose columns or values do not fit today's schema. */
  public static TableWrite of(Table table, Write write, long readCommit) {
    Definition definition = table.definition();
    if (write.tableVersion() != Write.ANY_VERSION
        && write.tableVersion() != definition.current().version()) {
      throw table.stale();
    }
    List<Column> columns = new ArrayList<>(write.columnIds().size());
    for (int id : write.columnIds()) {
      Column column = definition.column(id);
      if (column == null) {
        throw table.stale();
      }
      columns.add(column);
    }
    WriteRules.check(definition.current(), write.kind(), columns, write.rows());
    return new TableWrite(
        table, new KeyedWrite(table.rowKeys(), write.kind(), columns, write.rows()), readCommit);
  }
}
