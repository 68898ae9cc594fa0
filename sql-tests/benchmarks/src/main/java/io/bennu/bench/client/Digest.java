package io.bennu.bench.client;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;

/** Reads every value of a result, as an application would, and folds it into an {@link Answer}. */
public final class Digest {
  /** How a result column is read. */
  public enum Read {
    TEXT,
    WHOLE,
    TIME,
    BYTES,
    STORED_DOUBLE,
    /** Compared with a tolerance, by position, so only for results with an order. */
    COMPUTED_DOUBLE
  }

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final List<Double> inexact = new ArrayList<>();
  private final CRC32C crc = new CRC32C();
  private long rows;
  private long hash;

  /** Reads and closes the result. The order of its rows counts if the query asked for one. */
  public void add(Query query, ResultSet result) throws SQLException {
    List<Read> columns = query.columns();
    long resultHash = 0;
    try (result) {
      while (result.next()) {
        long rowHash = 1;
        for (int i = 0; i < columns.size(); i++) {
          rowHash = (rowHash + read(result, i + 1, columns.get(i))) * MULTIPLIER;
        }
        resultHash = withRow(query, resultHash, rowHash);
      }
    }
    hash = Draws.mix(hash + resultHash + 1);
  }

  /** The same for a result that the command line printed. */
  void add(Query query, Printed printed) {
    long resultHash = 0;
    for (String[] row = printed.nextRow(); row != null; row = printed.nextRow()) {
      long rowHash = 1;
      for (int i = 0; i < row.length; i++) {
        rowHash = (rowHash + parse(row[i], query.columns().get(i))) * MULTIPLIER;
      }
      resultHash = withRow(query, resultHash, rowHash);
    }
    hash = Draws.mix(hash + resultHash + 1);
  }

  /** Takes a cell as a row. The order counts. */
  public void add(byte[] row, byte[] qualifier, byte[] value) {
    hash =
        (((hash + checksum(row)) * MULTIPLIER + checksum(qualifier)) * MULTIPLIER + checksum(value))
            * MULTIPLIER;
    rows++;
  }

  public Answer answer() {
    return new Answer(rows, hash, List.copyOf(inexact));
  }

  private long withRow(Query query, long resultHash, long rowHash) {
    rows++;
    return (query.ordered() ? resultHash * MULTIPLIER : resultHash) + Draws.mix(rowHash);
  }

  private long read(ResultSet result, int column, Read how) throws SQLException {
    return switch (how) {
      case TEXT -> result.getString(column).hashCode();
      case WHOLE -> result.getLong(column);
      case TIME -> result.getTimestamp(column).getTime();
      case BYTES -> checksum(result.getBytes(column));
      case STORED_DOUBLE -> exactly(result.getDouble(column));
      case COMPUTED_DOUBLE -> roughly(result.getDouble(column));
    };
  }

  private long parse(String text, Read how) {
    return switch (how) {
      case TEXT -> text.hashCode();
      case WHOLE -> text.isEmpty() ? 0 : Long.parseLong(text);
      case TIME -> Timestamp.valueOf(text).getTime();
      case BYTES -> checksum(HexFormat.of().parseHex(text));
      case STORED_DOUBLE -> exactly(Double.parseDouble(text));
      case COMPUTED_DOUBLE -> roughly(Double.parseDouble(text));
    };
  }

  private static long exactly(double value) {
    return Draws.mix(Double.doubleToLongBits(value));
  }

  private long roughly(double value) {
    inexact.add(value);
    return 0;
  }

  private long checksum(byte[] bytes) {
    crc.reset();
    crc.update(bytes, 0, bytes.length);
    return crc.getValue();
  }
}
