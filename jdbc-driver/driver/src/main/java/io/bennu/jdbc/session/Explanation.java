package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bennu.api.catalog.Column;
import io.bennu.api.type.DataType;
import io.bennu.exec.PlanText;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.ResultColumn;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of EXPLAIN. */
final class Explanation {
  static final ResultShape SHAPE =
      new ResultShape(List.of(new ResultColumn("PLAN", DataType.VARCHAR, false, null, null)));

  private Explanation() {}

  /** The arguments are null if a parameter was left unset, or only a subquery could give it. */
  static List<List<String>> rows(
      PlannedStatement statement,
      SharedPlan plan,
      long before,
      @Nullable Object @Nullable [] arguments) {
    Stream<String> lines =
        PlanText.describe(requireNonNull(plan.source), before, arguments).stream();
    if (statement instanceof PlannedStatement.Modify modify) {
      String heading = modify.verb() + " " + modify.table().name()
          + modify.columns().stream().map(Column::name).collect(joining(", ", " (", ")"));
      lines = under(heading, lines);
    }
    Stream<String> subqueries = plan.subqueries.stream()
        .flatMap(query -> under(
            "SUBQUERY, run first to give a ?", PlanText.describe(query, before, null).stream()));
    return Stream.concat(subqueries, lines).map(List::of).toList();
  }

  private static Stream<String> under(String heading, Stream<String> lines) {
    return Stream.concat(Stream.of(heading), lines.map(line -> "  " + line));
  }
}
