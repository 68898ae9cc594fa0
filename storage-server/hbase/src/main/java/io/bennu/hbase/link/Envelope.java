package io.bennu.hbase.link;

import io.bennu.api.key.Key;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * A request travels as an attribute of a Get, and its reply as one cell without a family, whose
 * qualifier is its {@link Kind}. So HBase routes and authenticates it like any read.
 */
public final class Envelope {
  /** Holds a request for the database's {@code Node}. */
  public static final String REQUEST = "bennu";

  /** Beside a request: the region must reach up to this bound, which is empty for the greatest. */
  public static final String BELOW = "bennu.below";

  /** In the place of a request: names a family to compact. */
  public static final String COMPACT = "bennu.compact";

  /** Beside that: tells one compaction from the next. */
  public static final String COMPACTION_ID = "bennu.id";

  /** No row is smaller, as HBase has no empty one. */
  public static final Key FIRST_ROW = Key.wrap(new byte[1]);

  /** No stored key is longer. HBase allows a little more, for the names of regions. */
  public static final int MAX_ROW_BYTES = 32_400;

  private static final byte[] NO_FAMILY = {};

  /** What a region says. The order is part of the protocol. */
  public enum Kind {
    /** The body is the reply. */
    ANSWER,
    /** Ask again. */
    LATER,
    /** Ask the region that starts at the body. */
    FURTHER
  }

  /** A reply, out of its cell. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Reply(Kind kind, byte[] body) {
    public static final Reply LATER = new Reply(Kind.LATER, new byte[0]);

    @SuppressWarnings("EnumOrdinal")
    public Cell toCell() {
      return new KeyValue(
          FIRST_ROW.bytes(), NO_FAMILY, new byte[] {(byte) kind.ordinal()}, 0, body);
    }
  }

  private Envelope() {}

  /** A Get for the region that holds a row or a bound. Without the coprocessor it reads nothing. */
  static Get to(byte[] row) throws IOException {
    byte[] fitting = row.length == 0
        ? FIRST_ROW.bytes()
        : row.length > MAX_ROW_BYTES ? Arrays.copyOf(row, MAX_ROW_BYTES) : row;
    return new Get(fitting).setTimeRange(0, 0);
  }

  /** Null if it was not the coprocessor that answered. */
  static @Nullable Reply open(Result result) {
    Cell cell = result.isEmpty() ? null : result.rawCells()[0];
    if (cell == null || cell.getFamilyLength() > 0) {
      return null;
    }
    return new Reply(
        Kind.values()[cell.getQualifierArray()[cell.getQualifierOffset()]],
        CellUtil.cloneValue(cell));
  }

  /** Where a region starts, as HBase gives it. A region below {@link #FIRST_ROW} is never asked. */
  public static Key start(byte[] startKey) {
    Key start = Key.wrap(startKey);
    return start.compareTo(FIRST_ROW) <= 0 ? Key.MIN : start;
  }

  /** Where a region ends, as HBase gives it. */
  public static Key end(byte[] endKey) {
    return endKey.length == 0 ? Key.MAX : Key.wrap(endKey);
  }
}
