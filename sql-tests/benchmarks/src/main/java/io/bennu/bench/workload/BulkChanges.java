package io.bennu.bench.workload;

import static io.bennu.bench.client.Digest.Read.WHOLE;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Query;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Timing;
import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Statements that each write many rows, on a copy of a fifth of the sales. They run as a cycle,
 * which is repeated while a warm-up would last, and each reports its median.
 */
final class BulkChanges {
  static final List<Operation> OPERATIONS = Stream.of(
          "UPSERT SELECT of a fifth of the sales",
          "UPDATE of half of those",
          "DELETE of a quarter of those",
          "CREATE INDEX on the rest")
      .map(title -> Operation.of(title, Kind.BULK))
      .toList();

  private static final Table COPY = SaleRows.table("copy");

  private final Arena arena;
  private final List<String> statements;
  private final List<List<Measurement>> cycles = new ArrayList<>();

  /** What cut the last cycle short. The statements after it lack their rows, so they fail too. */
  private @Nullable SQLException failure;

  BulkChanges(Arena arena, int sales) {
    this.arena = arena;
    Dialect dialect = arena.dialect();
    statements = List.of(
        dialect.copy(
            COPY, "SELECT * FROM %s WHERE sale_id < %s".formatted(Sales.TABLE.name(), sales / 5)),
        dialect.update(COPY, "cents", "cents + quantity", "channel = 'web'"),
        "DELETE FROM " + COPY.name() + " WHERE channel = 'store'",
        dialect.createIndex(COPY, "email", "cents"));
  }

  void run(Results results) throws SQLException {
    int steps = OPERATIONS.size();
    while (steps > 0 && !results.wants(OPERATIONS.get(steps - 1))) {
      steps--;
    }
    List<String> needed = statements.subList(0, steps);
    for (Operation operation : OPERATIONS) {
      results.measure(operation, () -> median(OPERATIONS.indexOf(operation), needed));
    }
  }

  private Measurement median(int step, List<String> needed) throws SQLException {
    if (cycles.isEmpty()) {
      long end = System.nanoTime() + arena.firstTiming().warmUp().toNanos();
      do {
        cycle(needed);
      } while (failure == null && System.nanoTime() < end);
      arena.drop(COPY);
    }
    int finished = cycles.get(cycles.size() - 1).size();
    if (failure != null && step >= finished) {
      throw step == finished ? failure : new SQLException("the statement before it did not end");
    }
    return Timing.median(cycles.stream().map(cycle -> cycle.get(step)).toList());
  }

  private void cycle(List<String> needed) throws SQLException {
    arena.create(COPY);
    List<Measurement> cycle = new ArrayList<>();
    cycles.add(cycle);
    try {
      for (String sql : needed) {
        cycle.add(time(sql));
      }
    } catch (SQLException e) {
      failure = e;
    }
  }

  /** Its answer is what the table then holds, read through the index once there is one. */
  private Measurement time(String sql) throws SQLException {
    Connection connection = arena.connection();
    Measurement time = Timing.once((n, digest) -> arena
        .dialect()
        .commit(connection, () -> arena.limited(connection, statement -> statement.execute(sql))));
    Query totals = Query.of(
        "SELECT COUNT(*), SUM(cents) FROM " + COPY.name() + " WHERE email > 'c'", WHOLE, WHOLE);
    return Measurement.of(
        time.value(), Timing.once(arena.query(connection, totals)).answers().get(0));
  }
}
