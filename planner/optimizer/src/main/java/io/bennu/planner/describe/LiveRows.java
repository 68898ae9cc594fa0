package io.bennu.planner.describe;

import io.bennu.api.admin.LiveView;
import io.bennu.api.admin.MonitorReply;
import io.bennu.api.admin.MonitorRequest;
import io.bennu.api.catalog.NameSearch;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.ResultColumn;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the store for the rows of a {@link LiveView}. A plan that will not run gets none. */
final class LiveRows {
  private LiveRows() {}

  static Stream<Row> of(LiveView view, PlanningContext context, NameSearch search) {
    if (!context.willRun()) {
      return Stream.empty();
    }
    List<ResultColumn> columns = Shape.of(view.columns()).columns();
    return ((MonitorReply.Rows) context.administer(new MonitorRequest.Read(view, search)))
        .all().stream().map(values -> row(columns, values, context));
  }

  private static Row row(
      List<ResultColumn> columns, List<@Nullable Object> values, PlanningContext context) {
    Row row = new Row();
    for (int i = 0; i < columns.size(); i++) {
      Object value = values.get(i);
      row.set(columns.get(i).label(), value instanceof Instant at ? local(at, context) : value);
    }
    return row;
  }

  /** As CURRENT_TIMESTAMP would have given it then. */
  private static Instant local(Instant at, PlanningContext context) {
    return context.phoenixMode()
        ? at
        : at.plusSeconds(context.zone().getRules().getOffset(at).getTotalSeconds());
  }
}
