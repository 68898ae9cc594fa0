package io.bennu.bench.endurance;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The table that is overwritten. Writes are numbered: the first ones load it, and each later one
 * replaces a random row. A row holds the number of its last write, from which its values follow.
 */
record Meters(long rows) {
  static final int BATCH_ROWS = 1_000;
  static final long TOTAL = 1_000_000;
  static final String UPSERT = "UPSERT INTO meter VALUES (?, ?, ?, ?, ?, ?)";
  static final String GET = "SELECT * FROM meter WHERE id = ?";

  private static final int NOTE_LENGTH = 48;
  private static final String[] STATES = {"idle", "running", "failed", "unknown"};

  void create(Connection connection, long historySeconds) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("""
          CREATE TABLE meter (id BIGINT PRIMARY KEY, a.write_number BIGINT, a.spent BIGINT,
            a.left_over BIGINT, b.state VARCHAR, b.note VARCHAR) HISTORY = '%d seconds'
          """.formatted(historySeconds));
    }
  }

  long idOf(long write) {
    return write < rows ? write : Mixing.below(rows, write);
  }

  void bind(PreparedStatement upsert, long write) throws SQLException {
    upsert.setLong(1, idOf(write));
    upsert.setLong(2, write);
    upsert.setLong(3, spent(write));
    upsert.setLong(4, TOTAL - spent(write));
    upsert.setString(5, state(write));
    upsert.setString(6, Mixing.text(NOTE_LENGTH, write));
  }

  private static long spent(long write) {
    return Mixing.below(TOTAL, ~write);
  }

  private static String state(long write) {
    return STATES[(int) (write % STATES.length)];
  }

  /** Reads the row of a write that was acknowledged, which must be of that write or a later one. */
  void get(PreparedStatement get, long acknowledged) throws SQLException {
    get.setLong(1, idOf(acknowledged));
    try (ResultSet row = get.executeQuery()) {
      Child.require(row.next(), "a row is missing");
      long write = row.getLong(2);
      Child.require(
          write >= acknowledged
              && idOf(write) == idOf(acknowledged)
              && row.getLong(3) == spent(write)
              && row.getLong(4) == TOTAL - spent(write)
              && row.getString(5).equals(state(write))
              && row.getString(6).equals(Mixing.text(NOTE_LENGTH, write)),
          "a row is stale, or is not what was written");
    }
  }

  /** How many writes a scan saw, and the sum of each row's last. */
  record Scanned(long writes, long sumOfLastWrites) {}

  /** Reads the whole table, which must hold whole batches and at least so many writes. */
  Scanned scan(Connection connection, long acknowledged) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet totals = statement.executeQuery("""
            SELECT COUNT(*), SUM(spent + left_over), SUM(LENGTH(note)), MAX(write_number) + 1,
              SUM(write_number)
            FROM meter
            """)) {
      totals.next();
      long writes = totals.getLong(4);
      Child.require(
          totals.getLong(1) == rows
              && totals.getLong(2) == rows * TOTAL
              && totals.getLong(3) == rows * NOTE_LENGTH
              && writes >= acknowledged
              && writes % BATCH_ROWS == 0,
          "a scan has lost rows, or saw half a commit");
      return new Scanned(writes, totals.getLong(5));
    }
  }

  /** What a scan must give after so many writes. It takes eight bytes of memory for each row. */
  Scanned expected(long writes) {
    long[] last = new long[Math.toIntExact(rows)];
    long sum = 0;
    for (long write = 0; write < writes; write++) {
      int id = (int) idOf(write);
      sum += write - last[id];
      last[id] = write;
    }
    return new Scanned(writes, sum);
  }
}
