package io.bennu.cli.copy;

import static java.util.stream.Collectors.joining;

import io.bennu.api.copy.Tally;
import io.bennu.api.io.ByteWriter;
import io.bennu.cli.files.Progress;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Moves some columns of every row of a table or a view from Phoenix, and reads them back.
 *
 * @param groups the columns outside the key, as they are written together
 * @param sparse whether a group that is all NULL need not be written
 * @param dynamicType that of the columns if they are dynamic, with a space before it; else empty
 */
record RowTransfer(
    List<PhoenixColumn> key, List<List<String>> groups, boolean sparse, String dynamicType) {
  private static final int BATCH_ROWS = 20_000;
  private static final int BATCH_BYTES = 4 << 20;

  /** Takes a row's key and its values of one group. */
  private interface Receiver {
    void take(int group, List<@Nullable Object> values, int bytes) throws SQLException;
  }

  /** Returns the tally of what Phoenix gave. */
  Tally copy(Connection source, String from, Connection target, String to, Progress.Bar bar)
      throws SQLException {
    try (Upserts upserts = new Upserts(target, to)) {
      Tally tally = read(source, true, from, upserts, bar);
      upserts.flush();
      return tally;
    }
  }

  Tally tally(Connection connection, boolean inPhoenix, String table, Progress.Bar bar)
      throws SQLException {
    return read(connection, inPhoenix, table, (group, values, bytes) -> {}, bar);
  }

  private Tally read(
      Connection connection, boolean inPhoenix, String table, Receiver receiver, Progress.Bar bar)
      throws SQLException {
    Tally tally = Tally.NONE;
    ByteWriter bytes = new ByteWriter(256);
    try (Statement statement = connection.createStatement()) {
      // Phoenix would give up after ten minutes.
      statement.setQueryTimeout(0);
      ResultSet rows = statement.executeQuery(query(inPhoenix, table));
      for (long count = 0; rows.next(); count++) {
        if (count % 1024 == 0) {
          bar.stepTo(count);
        }
        bytes.truncate(0);
        tally = readRow(rows, receiver, bytes) ? tally.with(bytes) : tally;
      }
    }
    return tally;
  }

  private String query(boolean inPhoenix, String table) {
    List<String> columns = groups.stream().flatMap(List::stream).toList();
    return "SELECT /*+ NO_INDEX NO_CACHE */ %s FROM %s%s"
        .formatted(
            Stream.concat(
                    key.stream()
                        .map(part -> inPhoenix && part.isDescendingDecimal()
                            ? "CAST(" + part.sql() + " AS VARBINARY)"
                            : part.sql()),
                    columns.stream())
                .collect(joining(", ")),
            table,
            dynamicType.isEmpty() ? "" : typed(columns).collect(joining(", ", " (", ")")));
  }

  private Stream<String> typed(List<String> columns) {
    return columns.stream().map(column -> column + dynamicType);
  }

  /** Returns whether it had anything to write. */
  private boolean readRow(ResultSet rows, Receiver receiver, ByteWriter bytes) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    int column = 1;
    for (PhoenixColumn part : key) {
      Object value = rows.getObject(column++);
      add(
          value instanceof byte[] stored && stored.length > 0 && part.isDescendingDecimal()
              ? JdbcValues.descendingDecimal(stored)
              : value,
          values,
          bytes);
    }
    int keyBytes = bytes.size();
    boolean written = false;
    for (int group = 0; group < groups.size(); group++) {
      values.subList(key.size(), values.size()).clear();
      int start = bytes.size();
      boolean wanted = !sparse;
      for (int left = groups.get(group).size(); left > 0; left--) {
        wanted |= add(rows.getObject(column++), values, bytes);
      }
      if (wanted) {
        receiver.take(group, values, keyBytes + bytes.size() - start);
        written = true;
      }
    }
    return written;
  }

  private static boolean add(
      @Nullable Object given, List<@Nullable Object> values, ByteWriter bytes) throws SQLException {
    Object value = JdbcValues.plain(given);
    values.add(value);
    JdbcValues.write(value, bytes);
    return value != null;
  }

  /** A statement for each group, whose batches are sent together. */
  private final class Upserts implements Receiver, AutoCloseable {
    private final Connection target;
    private final String table;
    private final Map<Integer, PreparedStatement> statements = new HashMap<>();
    private int pendingRows;
    private long pendingBytes;

    Upserts(Connection target, String table) {
      this.target = target;
      this.table = table;
    }

    @Override
    public void take(int group, List<@Nullable Object> values, int bytes) throws SQLException {
      PreparedStatement upsert = statements.get(group);
      if (upsert == null) {
        upsert = target.prepareStatement("UPSERT INTO %s (%s) VALUES (?%s)"
            .formatted(
                table,
                Stream.concat(key.stream().map(PhoenixColumn::sql), typed(groups.get(group)))
                    .collect(joining(", ")),
                ", ?".repeat(values.size() - 1)));
        statements.put(group, upsert);
      }
      for (int index = 0; index < values.size(); index++) {
        upsert.setObject(index + 1, values.get(index));
      }
      upsert.addBatch();
      pendingBytes += bytes;
      if (++pendingRows == BATCH_ROWS || pendingBytes > BATCH_BYTES) {
        flush();
      }
    }

    void flush() throws SQLException {
      for (PreparedStatement upsert : statements.values()) {
        upsert.executeBatch();
      }
      pendingRows = 0;
      pendingBytes = 0;
    }

    @Override
    public void close() throws SQLException {
      for (PreparedStatement upsert : statements.values()) {
        upsert.close();
      }
    }
  }
}
