package io.bennu.api.mapping;

import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellScan;
import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The tables that lie beside a database and are not its own. A view of one is a raw table that
 * {@link MappedTables#isForeign}. Any thread may call it.
 */
public interface ForeignSource {
  /** The name of the table that a view of this name maps. Fails if there is none to map. */
  String resolve(TableName view);

  /** Today's, in ascending order. Fails if the table is gone. */
  List<String> families(String table);

  /** A guess for the planner, which reads no row. */
  long estimateRows(String table);

  /** For one query. */
  Reads open(BooleanSupplier cancelled);

  /**
   * Each read takes today's raw schema from the catalog, and sees the cells that are dated below a
   * bound. Closing ends those that are unfinished.
   */
  interface Reads extends AutoCloseable {
    /** As {@link io.bennu.api.scan.TableReader#scan} of a raw table. */
    TableScan scan(
        TableSchema table,
        long before,
        ScanRequest request,
        KeySelection keys,
        long rowGoal,
        @Nullable BlockFilter blocks);

    /** The batches of a scan whose rows are these keys. */
    TableScan cells(TableSchema table, long before, CellScan scan, KeySelection keys);

    @Override
    void close();
  }
}
