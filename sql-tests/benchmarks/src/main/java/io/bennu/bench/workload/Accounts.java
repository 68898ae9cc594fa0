package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Draws;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Loader;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Reads and writes through an index on a table of accounts. */
final class Accounts {
  private static final Operation LOOKUP = Operation.read("index lookup");
  private static final Operation RANGE = Operation.read("index range, 20 rows from the table");
  private static final Operation UPSERT = Operation.write("indexed upsert");
  private static final Operation BATCHES = Operation.of("indexed upserts in batches", Kind.LOAD);

  static final Suite SUITE = new Suite(
      "accounts",
      List.of(LOOKUP, RANGE, UPSERT, BATCHES),
      (arena, results) -> new Accounts(arena).run(results));

  private static final Table TABLE = new Table(
      Arena.PREFIX + "accounts",
      List.of(
          Column.key("id", "BIGINT"),
          new Column("a", "email", "VARCHAR"),
          new Column("a", "balance", "BIGINT"),
          new Column("a", "holder", "VARCHAR")));
  private static final int ROWS_PER_ACCOUNT = 10;
  private static final int ROWS_PER_COMMIT = 100;
  private static final int PRIME = 1_000_000_007;

  private final Arena arena;
  private final int count;

  /** How many rows have been written, with those of the load. */
  private int written;

  private Accounts(Arena arena) {
    this.arena = arena;
    count = arena.rows(ROWS_PER_ACCOUNT);
    written = count;
  }

  private void run(Results results) throws SQLException {
    arena.create(TABLE);
    arena.fill(TABLE, 0, count, this::row);
    arena.execute(arena.dialect().createIndex(TABLE, "email", "balance"));
    arena.maintain(TABLE);
    Query covered =
        Query.of("SELECT id, balance FROM " + TABLE.name() + " WHERE email = ?", WHOLE, WHOLE);
    Query uncovered = Query.of(
        "SELECT %s id, holder FROM %s WHERE email >= ? ORDER BY email LIMIT 20"
            .formatted(arena.dialect().indexHint(TABLE, "email"), TABLE.name()),
        WHOLE,
        TEXT);
    results.measure(LOOKUP, () -> arena.calls().read(covered, this::bindEmail));
    results.measure(RANGE, () -> arena.calls().read(uncovered, this::bindEmail));
    results.measure(UPSERT, this::upsert);
    results.measure(BATCHES, this::upsertInBatches);
    arena.drop(TABLE);
  }

  /** After the load, each gives an account a new address: an entry goes and another comes. */
  private List<Object> row(int serial) {
    return List.of(id(serial), email(serial), 1_000L + serial, "Holder " + id(serial));
  }

  private long id(int serial) {
    return serial < count ? serial : (long) serial * PRIME % count;
  }

  private static String email(long serial) {
    return Long.toHexString(Draws.mix(serial)) + "@example.org";
  }

  private void bindEmail(PreparedStatement statement, long n) throws SQLException {
    statement.setString(1, email(arena.draws().below(count, n, 0)));
  }

  private Measurement upsert() throws SQLException {
    Timing.Written run = arena
        .calls(arena.firstTiming())
        .write(
            arena.dialect().upsert(TABLE),
            (statement, n) -> Dialect.bind(statement, row(written + (int) n)));
    written += (int) run.allCalls();
    check();
    return run.measurement();
  }

  private Measurement upsertInBatches() throws SQLException {
    arena.timing().untilSteady(this::writeBatches);
    double nanos = writeBatches(arena.boxes(2));
    check();
    return Measurement.of(nanos);
  }

  private double writeBatches(Duration length) throws SQLException {
    int from = written;
    Loader.Part part = new Loader(arena, TABLE, this::row)
        .write(arena.dialect().upsert(TABLE), from, Integer.MAX_VALUE, ROWS_PER_COMMIT, length);
    written = part.end();
    return (double) part.nanos() / (written - from);
  }

  private void check() throws SQLException {
    String from = " FROM " + TABLE.name() + " WHERE email ";
    arena.expect("SELECT id" + from + "= '" + email(written - 1) + "'", id(written - 1));
    arena.expect("SELECT COUNT(*)" + from + "> '/'", count);
  }
}
