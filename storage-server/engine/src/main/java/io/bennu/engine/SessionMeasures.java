package io.bennu.engine;

import io.bennu.api.Lists;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.admin.Measures;
import io.bennu.api.admin.MonitorReply;
import io.bennu.api.admin.MonitorRequest;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.engine.catalog.Catalog;
import io.bennu.exec.CompiledPlan;
import io.bennu.exec.measure.Meters;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The runs that one session has had {@link MonitorRequest.MeasureNext measured}. */
final class SessionMeasures {
  /** Of all the parts of a statement's plan that the store runs. */
  private static final int MAX_OPERATORS = 10_000;

  private static final int NONE = -1;

  private record Measured(int number, List<Supplier<Measures>> operators) {}

  private final List<Measured> runs = new ArrayList<>();
  private int next = NONE;

  void measureNext(int number) {
    if (number == 0) {
      runs.clear();
    } else if (runs.stream().mapToInt(run -> run.operators.size()).sum() >= MAX_OPERATORS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "EXPLAIN ANALYZE measures at most " + MAX_OPERATORS + " operators. Use EXPLAIN.");
    }
    next = number;
  }

  /** What to run for a query that is opening. */
  CompiledPlan compiled(PreparedQuery query) {
    return next == NONE ? query.compiled : measured(query);
  }

  private CompiledPlan measured(PreparedQuery query) {
    int number = next;
    next = NONE;
    List<PreparedQuery.Input> scans = Lists.concat(query.present, query.others);
    if (!Lists.all(scans, scan -> mayCount(query, scan))) {
      return query.compiled;
    }
    Plan plan = query.plan.withDistinctScans();
    // A skipped block may have other tenants' rows.
    boolean shared =
        Lists.any(scans, scan -> query.session.access().sharesWithOthers(scan.table()));
    Meters meters = Meters.of(plan, !shared);
    runs.add(new Measured(number, meters.inOrder(plan)));
    return query.compile(plan, meters, query.compiled.workspace());
  }

  /** A grant on a view is not enough, as the scan also counts the rows that the view hides. */
  private static boolean mayCount(PreparedQuery query, PreparedQuery.Input input) {
    Rights rights = query.session.caller().rights();
    Catalog catalog = query.engine.parts().catalog();
    if (catalog.objects().get(input.table().id()) instanceof Index index) {
      TableSchema indexed = catalog.ofOrigin(index.tableId()).definition().current();
      return rights.onTable(Privilege.SELECT, indexed);
    }
    TableSchema table = input.table().definition().current();
    return rights.onSomeFamily(Privilege.SELECT, table)
        && Lists.all(
            input.scan().columns(),
            column -> (column.isKey() && column.id() >= 0)
                || rights.onFamily(Privilege.SELECT, table, column.family()));
  }

  MonitorReply.Measured take() {
    List<MonitorReply.MeasuredRun> all = Lists.map(
        runs,
        run -> new MonitorReply.MeasuredRun(run.number, Lists.map(run.operators, Supplier::get)));
    runs.clear();
    next = NONE;
    return new MonitorReply.Measured(all);
  }
}
