package io.bennu.jdbc.session;

import static java.util.stream.Collectors.joining;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Plan;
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

  /** The arguments are null if the statement's parameters were left unset. */
  static List<List<String>> rows(
      PlannedStatement statement,
      Plan source,
      long before,
      @Nullable Object @Nullable [] arguments) {
    Stream<String> lines = PlanText.describe(source, before, arguments).stream();
    if (statement instanceof PlannedStatement.Modify modify) {
      String heading = modify.verb() + " " + modify.table().name()
          + modify.columns().stream().map(Column::name).collect(joining(", ", " (", ")"));
      lines = Stream.concat(Stream.of(heading), lines.map(line -> "  " + line));
    }
    return lines.map(List::of).toList();
  }
}
