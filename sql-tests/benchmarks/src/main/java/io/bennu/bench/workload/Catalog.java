package io.bennu.bench.workload;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Order;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Table;
import io.bennu.bench.results.Status;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;

/** Metadata calls, with a table for every fifty rows, and at most 10,000. */
final class Catalog {
  private static final Operation FIND = Operation.of("metadata, find a table", Kind.SESSION);
  private static final Operation COLUMNS = Operation.of("metadata, its columns", Kind.SESSION);
  private static final Operation LIST = Operation.of("metadata, list every table", Kind.SESSION);

  static final Suite SUITE = new Suite(
      "metadata",
      List.of(FIND, COLUMNS, LIST),
      (arena, results) -> new Catalog(arena).run(results));

  private static final String STEM = Arena.PREFIX + "many";
  private static final List<Column> SHAPE = List.of(
      Column.key("id", "INTEGER"),
      new Column("a", "amount", "BIGINT"),
      new Column("a", "made", "TIMESTAMP"),
      new Column("a", "label", "VARCHAR(20)"));
  private static final int MOST_TABLES = 10_000;
  private static final int ROWS_PER_TABLE = 50;
  private static final int TABLES_PER_COMMIT = 500;
  private static final int LIMITS_TO_CREATE = 8;

  private final Arena arena;
  private final int count;
  private int made;

  private Catalog(Arena arena) {
    this.arena = arena;
    count = Math.min(MOST_TABLES, arena.job().rows() / ROWS_PER_TABLE);
  }

  private void run(Results results) throws SQLException {
    Duration allowed = arena.job().limit().multipliedBy(LIMITS_TO_CREATE);
    if (create(allowed)) {
      DatabaseMetaData about = arena.connection().getMetaData();
      String stem = about.storesUpperCaseIdentifiers() ? STEM.toUpperCase(Locale.ROOT) : STEM;
      LongFunction<String> any = n -> stem + suffix(arena.draws().below(count, n, 0));
      results.measure(
          FIND,
          () -> arena
              .timing()
              .reads((n, digest) ->
                  expect(1, "TABLE_NAME", about.getTables(null, null, any.apply(n), null))));
      results.measure(
          COLUMNS,
          () -> arena
              .timing()
              .reads((n, digest) -> expect(
                  SHAPE.size(), "COLUMN_NAME", about.getColumns(null, null, any.apply(n), "%"))));
      results.measure(
          LIST,
          () -> arena
              .timing()
              .scans((n, digest) ->
                  expect(count, "TABLE_NAME", about.getTables(null, null, stem + "_____", null))));
    } else {
      results.giveUp(
          Status.UNABLE, "cannot create %s tables in %s s".formatted(count, allowed.toSeconds()));
    }
    // The other databases are deleted whole.
    for (int i = 0; i < made && arena.order().access() == Order.Access.GIVEN; i++) {
      arena.drop(table(i));
    }
  }

  /** Gives up as soon as its pace shows that it would take too long. */
  private boolean create(Duration allowed) throws SQLException {
    Connection connection = arena.connection();
    arena.dialect().beforeManyTables(connection);
    createNext();
    long start = System.nanoTime();
    while (made < count && !isHopeless(System.nanoTime() - start, allowed.toNanos())) {
      createNext();
      if (made % TABLES_PER_COMMIT == 0 && !connection.getAutoCommit()) {
        connection.commit();
      }
    }
    connection.setAutoCommit(true);
    return made == count;
  }

  private void createNext() throws SQLException {
    if (arena.order().access() == Order.Access.GIVEN) {
      arena.drop(table(made));
    }
    arena.execute(arena.dialect().createEmpty(table(made++)));
  }

  /** A JVM that has yet to warm up may still become ten times as fast. */
  private boolean isHopeless(long spent, long allowed) {
    return spent > allowed || (spent > allowed / 10 && spent / made * count > 10 * allowed);
  }

  private static Table table(int number) {
    return new Table(STEM + suffix(number), SHAPE);
  }

  /** Five digits. */
  private static int suffix(int number) {
    return MOST_TABLES + number;
  }

  private static void expect(int rows, String column, ResultSet result) throws SQLException {
    try (result) {
      int found = 0;
      while (result.next()) {
        found += result.getString(column).isEmpty() ? 0 : 1;
      }
      WrongAnswer.unless(found == rows, found + " rows of metadata, not " + rows);
    }
  }
}
