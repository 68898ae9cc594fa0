package io.bennu.hbase.link;

import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.ForeignTables;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** The cells of one result after another. */
abstract class ResultCells implements ForeignTables.Reader {
  private Result result = Result.EMPTY_RESULT;
  private int next;
  private byte[] familyBytes = {};
  private String family = "";

  /** Null at the end. It may be empty. */
  abstract @Nullable Result nextResult(Runnable checkCancelled);

  @Override
  public final @Nullable Cell next(Runnable checkCancelled) {
    while (next == result.size()) {
      Result following = nextResult(checkCancelled);
      if (following == null) {
        return null;
      }
      result = following;
      next = 0;
    }
    var cell = result.rawCells()[next++];
    if (!CellUtil.matchingFamily(cell, familyBytes)) {
      familyBytes = CellUtil.cloneFamily(cell);
      family = Bytes.toString(familyBytes);
    }
    return new Cell(
        result.getRow(),
        family,
        CellUtil.cloneQualifier(cell),
        cell.getTimestamp(),
        CellUtil.cloneValue(cell));
  }
}
