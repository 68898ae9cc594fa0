package io.bennu.cluster.upkeep;

import io.bennu.api.error.SqlError;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.Layout;
import io.bennu.engine.catalog.Table;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Runs COMPACT TABLE for one table, index or companion. */
public final class TableCompaction {
  /** Each process reports its oldest read within two seconds. */
  private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private TableCompaction() {}

  /** A cancel stops it between two steps. */
  public static void run(Front front, Table table, BooleanSupplier cancelled) {
    if (table.isForeign()) {
      return;
    }
    Layout layout = front.layout(table);
    Settler.settle(front, table, 0, Settler.ALL, cancelled);
    bringReadsUpToDate(front, layout, cancelled);
    long horizon = table.tablets().horizon();
    compact(front, layout, Layout.FIRST, cancelled);
    front.catchUp();
    if (table.tablets().horizon() > horizon) {
      // A delete goes only once the horizon has passed it.
      compact(front, layout, Layout.FIRST, cancelled);
    }
    for (int family = Layout.FIRST + 1; family < layout.families().size(); family++) {
      compact(front, layout, family, cancelled);
    }
  }

  /**
   * It waits in vain if another process has an old snapshot open, which then holds versions back.
   */
  private static void bringReadsUpToDate(Front front, Layout layout, BooleanSupplier cancelled) {
    front.tick();
    long wanted = front.readers().oldestCommit();
    Settler.hurryReports(front, layout.table(), cancelled);
    Settler.hurryReports(front, Oracle.TABLE, cancelled);
    long start = System.nanoTime();
    while (front.oracle().marks().oldestRead() < wanted
        && System.nanoTime() - start < REPORT_NANOS
        && !cancelled.getAsBoolean()) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private static void compact(Front front, Layout layout, int family, BooleanSupplier cancelled) {
    if (cancelled.getAsBoolean()) {
      throw SqlError.CANCELLED.with("The statement was cancelled. No row was changed.");
    }
    front.calls().regions().compact(layout.table(), layout.families().get(family));
  }
}
