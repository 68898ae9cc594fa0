package io.bennu.bench.workload;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Results;
import io.bennu.bench.client.Suite;
import io.bennu.bench.client.Timing;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.Feature;
import io.bennu.bench.results.Status;
import io.bennu.bench.tpch.TpchAnswer;
import io.bennu.bench.tpch.TpchQueries;
import io.bennu.bench.tpch.TpchTables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Loads the tables of TPC-H, and times each query after passes over them all that warm them up. */
record Tpch(Arena arena) {
  private static final List<Operation> QUERIES = IntStream.rangeClosed(1, TpchQueries.COUNT)
      .mapToObj(number -> Operation.of("TPC-H " + number, Kind.TPCH, Feature.TPCH))
      .toList();

  static final Suite SUITE =
      new Suite("TPC-H", QUERIES, (arena, results) -> new Tpch(arena).run(results));

  private void run(Results results) throws SQLException {
    TpchTables.load(arena.dialect(), arena.connection(), arena.job().scale());
    for (String sql : arena.dialect().tpchTuning()) {
      arena.execute(sql);
    }
    Map<Operation, String> wanted = new LinkedHashMap<>();
    for (int i = 0; i < QUERIES.size(); i++) {
      if (results.wants(QUERIES.get(i))) {
        wanted.put(QUERIES.get(i), TpchQueries.text(i + 1, arena.job().scale()));
      }
    }
    warmUp(new ArrayList<>(wanted.values()));
    for (Map.Entry<Operation, String> query : wanted.entrySet()) {
      results.measure(query.getKey(), () -> median(query.getValue(), arena.job().box()));
    }
  }

  /** A query that fails drops out, and fails again when it is measured. */
  private void warmUp(List<String> queries) {
    long end = System.nanoTime() + arena.firstTiming().warmUp().toNanos();
    do {
      queries.removeIf(sql -> {
        try {
          median(sql, Duration.ZERO);
          return false;
        } catch (SQLException e) {
          return true;
        }
      });
    } while (System.nanoTime() < end && !queries.isEmpty());
  }

  private Measurement median(String sql, Duration length) throws SQLException {
    List<TpchAnswer> answers = new ArrayList<>();
    Measurement time = Timing.median(
        length,
        (n, digest) -> arena.limited(
            arena.connection(),
            statement -> answers.add(TpchAnswer.of(statement.executeQuery(sql)))));
    WrongAnswer.unless(
        answers.stream().allMatch(answers.get(0)::agreesWith),
        "the same query gave different answers");
    return new Measurement(Status.MEASURED, time.value(), 0, "", List.of(), answers.get(0));
  }
}
