package io.bennu.exec.index;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.Kernel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An index's expressions, compiled. Any thread may use it. */
public final class IndexEntries {
  private final Bindings bindings = new Bindings(null);
  private final List<Kernel.Factory> columns = new ArrayList<>();
  private final Condition.@Nullable Factory filter;
  private final BitSet columnIds = new BitSet();

  public IndexEntries(Index index) {
    for (int i = 0; i < index.expressions().size(); i++) {
      RowExpression value = index.expressions().get(i);
      DataType type = index.storage().columns().get(i).type();
      columns.add(Kernel.compile(Exprs.cast(value.expr(), type)));
      value.columnIds().forEach(columnIds::set);
    }
    RowExpression condition = index.filter();
    this.filter = condition == null ? null : Condition.compile(condition.expr());
    if (condition != null) {
      condition.columnIds().forEach(columnIds::set);
    }
  }

  /** The table's columns that entries depend on. To read only. */
  public BitSet columnIds() {
    return columnIds;
  }

  /**
   * The entries of those rows that have one, each at its row's position, in the storage's columns.
   *
   * @param rows a column's index is its id; there may be no row
   */
  Batch of(Batch rows) {
    Batch indexed = filter == null || rows.rowCount() == 0
        ? rows
        : filter.bind(bindings).filter(rows, new int[rows.rowCount()]);
    return Batches.withColumns(
        indexed, columns.size(), column -> columns.get(column).bind(bindings).evaluate(indexed));
  }
}
