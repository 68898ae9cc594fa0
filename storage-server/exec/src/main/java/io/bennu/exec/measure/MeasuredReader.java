package io.bennu.exec.measure;

import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.run.Stage;
import org.jspecify.annotations.Nullable;

/** Counts what one scan reads of its table, and what it passes over. */
record MeasuredReader(TableReader tables, Meter meter, boolean countsSkips) implements TableReader {
  @Override
  public TableScan scan(
      ScanRequest request, KeySelection keys, long rowGoal, @Nullable BlockFilter blocks) {
    BlockFilter filter = blocks == null || !countsSkips ? blocks : block -> mayMatch(blocks, block);
    return new WatchedScan(tables.scan(request, keys, rowGoal, filter), this::counting);
  }

  private boolean mayMatch(BlockFilter filter, BlockFilter.Statistics block) {
    boolean wanted = filter.mayMatch(block);
    if (!wanted) {
      meter.skippedRows.add(block.rowCount());
      meter.skippedBytes.add(block.valueBytes());
    }
    return wanted;
  }

  private TableScan.PieceReader counting(TableScan.PieceReader reader) {
    return new Stage.Step(reader) {
      @Override
      public @Nullable Batch next() {
        Batch rows = input.next();
        if (rows == null) {
          return null;
        }
        meter.readRows.add(rows.rowCount());
        return rows.tellingLoads(meter.readBytes::add);
      }

      @Override
      @SuppressWarnings("ReferenceEquality") // The same batch tells of its loads already.
      public Batch compact(Batch some) {
        Batch compacted = input.compact(some);
        return compacted == some ? some : compacted.tellingLoads(meter.readBytes::add);
      }
    };
  }
}
