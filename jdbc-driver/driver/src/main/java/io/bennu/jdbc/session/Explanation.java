package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bennu.api.Change;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.ResultColumn;
import io.bennu.planner.write.OnDuplicate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of EXPLAIN. */
final class Explanation {
  static final ResultShape SHAPE =
      new ResultShape(List.of(new ResultColumn("PLAN", DataType.VARCHAR, false, null, null)));

  private Explanation() {}

  /**
   * @param total the line about the whole run, or null if nothing was run
   * @param arguments null if a parameter was left unset, or only a subquery could give it
   */
  static List<List<String>> rows(
      Analysis analysis,
      @Nullable String total,
      long before,
      @Nullable Object @Nullable [] arguments) {
    SharedPlan plan = analysis.opened;
    PlannedStatement.Explain explain = (PlannedStatement.Explain) plan.statement;
    List<String> lines = new ArrayList<>();
    for (Plan query : plan.subqueries) {
      add(lines, "SUBQUERY, run first to give a ?", analysis.describe(query, before, null));
    }
    List<String> source = analysis.describe(requireNonNull(plan.source), before, arguments);
    if (explain.statement() instanceof PlannedStatement.Modify modify) {
      add(
          lines,
          heading(modify),
          Stream.concat(details(modify), source.stream()).toList());
    } else {
      List<PlannedStatement.Lock> locks = ((PlannedStatement.Query) explain.statement()).locks();
      if (locks.isEmpty()) {
        lines.addAll(source);
      } else {
        add(
            lines,
            locks.stream()
                .map(lock -> lock.table().name().toString())
                .collect(joining(", ", "FOR UPDATE OF ", "")),
            source);
      }
    }
    if (explain.withRegions()) {
      lines.add("REGIONS none: one store holds all of each table");
    }
    if (total != null) {
      lines.add(total);
    }
    if (explain.analyze() && explain.statement() instanceof PlannedStatement.Modify) {
      lines.add("NOTHING WAS WRITTEN: EXPLAIN ANALYZE runs only what a write reads");
    }
    return lines.stream().map(List::of).toList();
  }

  private static String heading(PlannedStatement.Modify modify) {
    List<Change.Action> actions = modify.actions();
    String verb = modify.verb() == PlannedStatement.Verb.ON_DUPLICATE_KEY
        ? "UPSERT"
        : modify.verb().words();
    return verb + " " + modify.target().name()
        + (listsActions(modify) ? "" : names(actions.get(0).columns()));
  }

  private static boolean listsActions(PlannedStatement.Modify modify) {
    return modify.verb() == PlannedStatement.Verb.MERGE || modify.actions().size() > 1;
  }

  private static Stream<String> details(PlannedStatement.Modify modify) {
    List<String> lines = new ArrayList<>();
    if (listsActions(modify)) {
      for (Change.Action action : modify.actions()) {
        lines.add((action.kind() == Write.Kind.UPSERT ? "WRITE" : action.kind())
            + names(action.columns()));
      }
    }
    OnDuplicate rule = modify.onDuplicate();
    if (rule != null) {
      List<Column> set =
          rule.columns().stream().filter(column -> !column.isKey()).toList();
      lines.add("LOOK UP each key; ON DUPLICATE KEY "
          + (set.isEmpty() ? "IGNORE" : (rule.inserts() ? "UPDATE" : "UPDATE_ONLY") + names(set)));
    }
    if (modify.returning() != null) {
      lines.add(modify.returning().columns().stream()
          .map(ResultColumn::label)
          .collect(joining(", ", "RETURNING ", "")));
    }
    return lines.stream();
  }

  private static String names(List<Column> columns) {
    return columns.stream()
        .filter(column -> !column.hidden())
        .map(Column::name)
        .collect(joining(", ", " (", ")"));
  }

  private static void add(List<String> lines, String heading, List<String> beneath) {
    lines.add(heading);
    beneath.forEach(line -> lines.add("  " + line));
  }
}
