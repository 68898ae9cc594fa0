package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.rows;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.List;

/** Plans and writes that no planner made. */
final class HandMade {
  private HandMade() {}

  /** One row, with a value for each of the table's first columns. */
  static Write write(
      TableSchema table, Write.Kind kind, List<ObjectVersion> via, Object... values) {
    List<Column> columns = table.columns().subList(0, values.length);
    BatchBuilder row = new BatchBuilder(Lists.map(columns, Column::type), 1);
    for (int i = 0; i < values.length; i++) {
      row.column(i).appendValue(columns.get(i).type(), values[i]);
    }
    row.endRow();
    return new Write(
        table.id(), table.version(), kind, Lists.map(columns, Column::id), row.batch(), null, via);
  }

  static Plan.Scan scan(TableSchema table, Column... columns) {
    return new Plan.Scan(table, List.of(columns), null, Plan.Direction.FORWARD);
  }

  /** The values of the plan's first column. */
  static List<Object> values(Store store, Plan plan, ReadView view) {
    List<Object> values = new ArrayList<>();
    try (Cursor rows = store.prepare(plan).open(new Object[0], view)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          values.add(batch.column(0).box(plan.types().get(0), batch.position(row)));
        }
      }
    }
    return values;
  }
}
