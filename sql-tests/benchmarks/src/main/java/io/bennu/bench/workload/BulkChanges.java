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

/**
 * Statements that each write many rows, on a copy of a fifth of the sales. They run as a cycle,
 * which is repeated while a warm-up would last, and each reports its median.
 */
record BulkChanges(Arena arena, int sales) {
  static final List<Operation> OPERATIONS = Stream.of(
          "UPSERT SELECT of a fifth of the sales",
          "UPDATE of half of those",
          "DELETE of a quarter of those",
          "CREATE INDEX on the rest")
      .map(title -> Operation.of(title, Kind.BULK))
      .toList();

  private static final Table COPY = SaleRows.table("copy");

  void run(Results results) throws SQLException {
    Dialect dialect = arena.dialect();
    List<String> statements = List.of(
        dialect.copy(
            COPY, "SELECT * FROM %s WHERE sale_id < %s".formatted(Sales.TABLE.name(), sales / 5)),
        dialect.update(COPY, "cents", "cents + quantity", "channel = 'web'"),
        "DELETE FROM " + COPY.name() + " WHERE channel = 'store'",
        dialect.createIndex(COPY, "email", "cents"));
    List<List<Measurement>> cycles = new ArrayList<>();
    for (int step = 0; step < statements.size(); step++) {
      int last = step;
      results.measure(OPERATIONS.get(step), () -> {
        if (cycles.isEmpty()) {
          repeat(statements, last, results, cycles);
        }
        return Timing.median(cycles.stream().map(cycle -> cycle.get(last)).toList());
      });
    }
  }

  private void repeat(
      List<String> statements, int first, Results results, List<List<Measurement>> cycles)
      throws SQLException {
    int steps = statements.size();
    while (steps > first + 1 && !results.wants(OPERATIONS.get(steps - 1))) {
      steps--;
    }
    long end = System.nanoTime() + arena.firstTiming().warmUp().toNanos();
    do {
      arena.create(COPY);
      List<Measurement> cycle = new ArrayList<>();
      for (String sql : statements.subList(0, steps)) {
        cycle.add(time(sql));
      }
      cycles.add(cycle);
    } while (System.nanoTime() < end);
    arena.drop(COPY);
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
