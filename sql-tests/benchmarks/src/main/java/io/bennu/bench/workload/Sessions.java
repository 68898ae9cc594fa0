package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.TEXT;
import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.dialect.Column;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.LongFunction;

/** What comes before a statement runs: connecting, and planning text that was never seen. */
final class Sessions {
  private static final Operation NEW_GET =
      Operation.of("new statement, get", Kind.SESSION).floor(1, 0);
  private static final Operation NEW_JOIN =
      Operation.of("new statement, join and group", Kind.SESSION).floor(1, 0);
  private static final Operation CONNECT = Operation.of("connect, ask and close", Kind.SESSION);

  static final Suite SUITE = new Suite(
      "sessions",
      List.of(NEW_GET, NEW_JOIN, CONNECT),
      (arena, results) -> new Sessions(arena).run(results));

  private static final Table SALES = SaleRows.table("recent");
  private static final Table STORES = new Table(
      Arena.PREFIX + "stores",
      List.of(Column.key("store", "INTEGER"), new Column("s", "city", "VARCHAR(16)")));
  private static final List<String> NUMBERS = List.of("cents", "quantity", "customer", "sale_id");
  private static final List<String> TEXTS = List.of("email", "country", "channel", "category");
  private static final List<String> AGGREGATES = List.of("SUM", "MIN", "MAX", "COUNT");
  private static final int ROWS = 1_000;

  private final Arena arena;
  private final SaleRows data;

  private Sessions(Arena arena) {
    this.arena = arena;
    data = new SaleRows(ROWS, arena.draws());
  }

  private void run(Results results) throws SQLException {
    if (results.wants(NEW_GET, NEW_JOIN)) {
      arena.make(SALES, ROWS, data::row);
      arena.make(STORES, data.store(ROWS), store -> List.of(store, "City " + store % 40));
      results.measure(NEW_GET, () -> measure(arena.firstTiming(), this::get));
      results.measure(NEW_JOIN, () -> measure(arena.timing(), this::join));
      arena.drop(SALES);
      arena.drop(STORES);
    }
    results.measure(
        CONNECT,
        () -> arena.timing().reads((n, digest) -> {
          try (Connection connection = arena.dialect().connect()) {
            Arena.expect(connection, "SELECT 1", 1);
          }
        }));
  }

  private Measurement measure(Timing timing, LongFunction<String> text) throws SQLException {
    Query shape = Query.of("", TEXT, WHOLE);
    try (Statement statement = arena.connection().createStatement()) {
      return timing.reads((n, digest) -> digest.add(shape, statement.executeQuery(text.apply(n))));
    }
  }

  /** Its columns vary, and its alias is its own, so no cache of plans can know it. */
  private String get(long n) {
    int sale = arena.draws().below(ROWS, n, 0);
    return ("SELECT " + pick(TEXTS, n, 1) + ", " + pick(NUMBERS, n, 2) + " + "
            + pick(NUMBERS, n, 3))
        + (" AS v" + n + " FROM " + SALES.name())
        + (" WHERE store = " + data.store(sale) + " AND sale_id = " + sale);
  }

  private String join(long n) {
    int store = 10 + arena.draws().below(data.store(ROWS) - 10, n, 0);
    return ("SELECT t.city, " + pick(AGGREGATES, n, 1) + "(s." + pick(NUMBERS, n, 2) + ") AS v" + n)
        + (" FROM " + SALES.name() + " s JOIN " + STORES.name() + " t ON s.store = t.store")
        + (" WHERE s.store BETWEEN " + store + " AND " + (store + 5))
        + (" AND s." + pick(TEXTS, n, 3) + " <> 'web' GROUP BY t.city");
  }

  private String pick(List<String> words, long n, int stream) {
    return words.get(arena.draws().below(words.size(), n, stream));
  }
}
