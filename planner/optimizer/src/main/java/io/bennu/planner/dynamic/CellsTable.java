package io.bennu.planner.dynamic;

import io.bennu.planner.bind.FromContext;
import io.bennu.planner.bind.FromTable;
import io.bennu.planner.bind.TableCall;

/** {@code TABLE(CELLS('t'))}. */
public final class CellsTable {
  private CellsTable() {}

  public static FromTable of(TableCall call, FromContext context) {
    throw context.text().unsupported(call.function(), call.table());
  }
}
