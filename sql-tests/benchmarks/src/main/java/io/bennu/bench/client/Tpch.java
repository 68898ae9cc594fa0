package io.bennu.bench.client;

import io.bennu.bench.tpch.TpchAnswer;
import io.bennu.bench.tpch.TpchQueries;
import io.bennu.bench.tpch.TpchTables;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** Loads the tables of TPC-H, and times each of its queries after a pass that warms them up. */
record Tpch(Arena arena, double scale) {
  void run(Results results) throws SQLException {
    if (!results.wantsAny(Operation.Q1, Operation.Q22)) {
      return;
    }
    TpchTables.load(arena.dialect(), arena.connection(), scale);
    for (String sql : arena.dialect().tpchTuning()) {
      arena.execute(sql);
    }
    List<Operation> queries = List.copyOf(EnumSet.range(Operation.Q1, Operation.Q22));
    Results warmUp = results.rehearsal();
    for (Results pass : List.of(warmUp, results)) {
      for (int i = 0; i < queries.size(); i++) {
        String sql = TpchQueries.text(i + 1, scale);
        pass.measure(queries.get(i), () -> median(sql, arena.box()));
      }
    }
  }

  private Measurement median(String sql, Duration box) throws SQLException {
    List<TpchAnswer> answers = new ArrayList<>();
    Measurement time = Timing.median(box, (n, digest) -> {
      try (Statement statement = arena.connection().createStatement()) {
        answers.add(TpchAnswer.of(statement.executeQuery(sql)));
      }
    });
    WrongAnswer.unless(
        answers.stream().allMatch(answers.get(0)::agreesWith),
        "the same query gave different answers");
    return new Measurement(time.nanos(), List.of(), answers.get(0));
  }
}
