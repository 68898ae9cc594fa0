package io.bennu.engine;

import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.ChangeColumns.Image;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** Short ways to read the changes of {@link Fixtures#NAME}. */
final class Feeds {
  private Feeds() {}

  /** A statement that is run again and again, as a consumer's is. */
  static final class Pages {
    private final Plan plan;
    private final PreparedPlan prepared;

    Pages(Store store) {
      TableSchema table = table(store);
      List<Column> columns =
          new ArrayList<>(List.of(ChangeColumns.POSITION, ChangeColumns.OPERATION));
      table.columns().forEach(column -> columns.add(Image.BEFORE.of(column)));
      table.columns().forEach(column -> columns.add(Image.AFTER.of(column)));
      Moment start = new Moment(new Expr.Parameter(0, DataType.BIGINT), "UTC");
      Plan scan = scan(table, columns, new Extent.Changes(start, false));
      plan = new Plan.Limit(scan, null, new Expr.Parameter(1, DataType.BIGINT));
      prepared = store.prepare(plan);
    }

    /** Each is its position, its operation, the row before, and the key and the row after. */
    List<List<Object>> after(long position, long limit) {
      return Fixtures.drain(
          prepared.open(new Object[] {position, limit}, ReadView.LATEST), plan.types());
    }
  }

  static List<List<Object>> changes(Store store, long position, long limit) {
    return new Pages(store).after(position, limit);
  }

  static long positionAfter(List<List<Object>> changes) {
    return (Long) changes.get(changes.size() - 1).get(0);
  }

  static long position(Store store) {
    Plan scan = scan(table(store), List.of(ChangeColumns.POSITION), new Extent.ChangePosition());
    return positionAfter(Fixtures.read(store, scan, ReadView.LATEST));
  }

  static TableSchema table(Store store) {
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  private static Plan scan(TableSchema table, List<Column> columns, Extent extent) {
    return new Plan.Scan(table, columns, null, Plan.Direction.FORWARD, List.of(), extent);
  }
}
