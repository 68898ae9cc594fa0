package io.bennu.bench.client;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** Reads every value of a result, as an application would, and folds it into an {@link Answer}. */
final class Digest {
  /** How a result column is read. */
  enum Read {
    TEXT,
    WHOLE,
    TIME,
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
  void add(Query query, ResultSet result) throws SQLException {
    List<Read> columns = query.columns();
    boolean ordered = query.ordered();
    long resultHash = 0;
    try (result) {
      while (result.next()) {
        long rowHash = 1;
        for (int i = 0; i < columns.size(); i++) {
          rowHash = (rowHash + read(result, i + 1, columns.get(i))) * MULTIPLIER;
        }
        resultHash = (ordered ? resultHash * MULTIPLIER : resultHash) + Dataset.mix(rowHash);
        rows++;
      }
    }
    hash = Dataset.mix(hash + resultHash + 1);
  }

  /** Takes a cell as a row. The order counts. */
  void add(byte[] row, byte[] qualifier, byte[] value) {
    hash =
        (((hash + checksum(row)) * MULTIPLIER + checksum(qualifier)) * MULTIPLIER + checksum(value))
            * MULTIPLIER;
    rows++;
  }

  private long checksum(byte[] bytes) {
    crc.reset();
    crc.update(bytes, 0, bytes.length);
    return crc.getValue();
  }

  Answer answer() {
    return new Answer(rows, hash, List.copyOf(inexact));
  }

  private long read(ResultSet result, int column, Read how) throws SQLException {
    return switch (how) {
      case TEXT -> result.getString(column).hashCode();
      case WHOLE -> result.getLong(column);
      case TIME -> result.getTimestamp(column).getTime();
      case STORED_DOUBLE -> Dataset.mix(Double.doubleToLongBits(result.getDouble(column)));
      case COMPUTED_DOUBLE -> {
        inexact.add(result.getDouble(column));
        yield 0;
      }
    };
  }
}
