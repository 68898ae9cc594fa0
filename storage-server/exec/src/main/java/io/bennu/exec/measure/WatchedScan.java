package io.bennu.exec.measure;

import io.bennu.api.scan.TableScan;
import java.util.function.UnaryOperator;

/** The same pieces and the same estimate, with a step applied to each reader. */
record WatchedScan(TableScan scan, UnaryOperator<TableScan.PieceReader> step) implements TableScan {
  @Override
  public int pieceCount() {
    return scan.pieceCount();
  }

  @Override
  public long rowEstimate() {
    return scan.rowEstimate();
  }

  @Override
  public PieceReader newReader() {
    return step.apply(scan.newReader());
  }
}
