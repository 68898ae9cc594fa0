package io.bennu.jdbc.session;

import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.type.DataType;
import io.bennu.planner.ResultColumn;
import java.util.List;

/** What the cell API asks of a {@link Backend}. No call joins the session's transaction. */
public interface CellCalls {
  /** The columns of a {@link CellScan}. */
  ResultShape SHAPE = new ResultShape(List.of(
      column("ROW_KEY", DataType.VARBINARY),
      column("FAMILY", DataType.VARCHAR),
      column("QUALIFIER", DataType.VARBINARY),
      column("TIMESTAMP", DataType.BIGINT),
      column("VALUE", DataType.VARBINARY)));

  private static ResultColumn column(String label, DataType type) {
    return new ResultColumn(label, type, false, null, null);
  }

  /** The table that SQL would mean by this name. */
  TableName resolve(String name);

  void define(RawDdl ddl);

  /** Sees the versions dated below the bound, and below the session's CurrentSCN. */
  Rows read(CellScan scan, long before, Interrupter interrupter);

  Mutated mutate(TableName table, List<RowMutation> rows);
}
