package io.bennu.bench.endurance;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.LongStream;

/**
 * The table that is larger than memory. Its ids count from 0, and a row's values follow from it.
 */
record Sales(long rows) {
  /** About the length of a line of its file. */
  static final int ROW_BYTES = 200;

  static final int SALES_PER_CUSTOMER = 4;
  static final int KINDS = 10;
  static final String COLUMNS = """
      (id BIGINT NOT NULL PRIMARY KEY, ticket BIGINT, twin_ticket BIGINT, customer BIGINT,
        kind INTEGER, amount INTEGER, note VARCHAR)""";

  private static final int NOTE_LENGTH = 160;
  private static final int MAX_AMOUNT = 1_000;

  /** A prime above the most rows, so that multiplying by it shuffles the ids. */
  private static final long STRIDE = 2_654_435_761L;

  LongStream ids() {
    return LongStream.range(0, rows);
  }

  /** No two rows have the same. */
  long ticket(long id) {
    return id * STRIDE % rows;
  }

  /** The row whose ticket is this one's {@code twin_ticket}. */
  long twin(long id) {
    return rows - 1 - id;
  }

  long customers() {
    return rows / SALES_PER_CUSTOMER;
  }

  /** Ascending. */
  LongStream idsOf(long customer) {
    return LongStream.range(0, SALES_PER_CUSTOMER).map(sale -> customer + sale * customers());
  }

  static long kind(long id) {
    return Mixing.below(KINDS, ~id);
  }

  static long amount(long id) {
    return Mixing.below(MAX_AMOUNT, id + Integer.MAX_VALUE);
  }

  static String note(long id) {
    return Mixing.text(NOTE_LENGTH, id);
  }

  /** All columns but the note. */
  long[] numbers(long id) {
    return new long[] {id, ticket(id), ticket(twin(id)), id % customers(), kind(id), amount(id)};
  }

  /** The rows are shuffled. */
  void writeCsv(Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,ticket,twin_ticket,customer,kind,amount,note\n");
      for (long line = 0; line < rows; line++) {
        for (long number : numbers(ticket(line))) {
          out.append(Long.toString(number)).append(',');
        }
        out.append(note(ticket(line))).append('\n');
      }
    }
  }

  /** The mean time of a get of so many rows, which the seed picks. Each answer is checked. */
  long timeGets(Connection connection, int count, long seed) throws SQLException {
    long nanos = 0;
    try (PreparedStatement get =
        connection.prepareStatement("SELECT ticket, amount, note FROM sale WHERE id = ?")) {
      for (int i = 0; i < count; i++) {
        long id = Mixing.below(rows, seed * count + i);
        String note = note(id);
        nanos -= System.nanoTime();
        get.setLong(1, id);
        try (ResultSet row = get.executeQuery()) {
          Child.require(
              row.next()
                  && row.getLong(1) == ticket(id)
                  && row.getLong(2) == amount(id)
                  && row.getString(3).equals(note),
              "a get");
        }
        nanos += System.nanoTime();
      }
    }
    return nanos / count;
  }

  /** The mean time of gets all over the table, once the JVM and the caches have had as many. */
  long timeScatteredGets(Connection connection) throws SQLException {
    int count = (int) Math.min(200_000, rows);
    timeGets(connection, count, 1);
    return timeGets(connection, count, 2);
  }
}
