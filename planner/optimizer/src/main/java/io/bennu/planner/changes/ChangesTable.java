package io.bennu.planner.changes;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.ChangeColumns.Image;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.bind.FromContext;
import io.bennu.planner.bind.FromTable;
import io.bennu.planner.bind.TableCall;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.expr.Types;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** {@code TABLE(CHANGES('t', position))}, and the one row behind {@code CHANGE_POSITION('t')}. */
public final class ChangesTable implements FromTable {
  public static final String CHANGES = "CHANGES";
  public static final String CHANGE_POSITION = "CHANGE_POSITION";

  private static final List<Image> IMAGES = List.of(Image.BEFORE, Image.AFTER);
  private static final Set<Category> TIMES = Set.of(Category.TEMPORAL, Category.TEXT);

  private final ChangeRows rows;
  private final List<Column> columns = new ArrayList<>();
  private final List<Expr> values = new ArrayList<>();
  private final Relation relation;

  private ChangesTable(Relation.Stored table, Extent.Changes extent) {
    rows = new ChangeRows(table, extent, List.of());
    add(ChangeColumns.POSITION, rows.field(ChangeColumns.POSITION));
    add(ChangeColumns.OPERATION, rows.operation());
    add(
        ChangeColumns.COMMIT_TIME,
        Types.cast(rows.field(ChangeColumns.COMMIT_TIME), DataType.TIMESTAMP));
    List<Column> cells =
        table.columns().stream().filter(column -> !column.isKey()).toList();
    Set<String> taken = new HashSet<>();
    ChangeColumns.FIXED.forEach(column -> taken.add(column.name()));
    cells.forEach(cell -> IMAGES.forEach(image -> taken.add(image.of(cell).name())));
    for (Column key : table.columns().stream().filter(Column::isKey).toList()) {
      String name = key.name();
      while (!taken.add(name)) {
        name = "KEY_" + name;
      }
      add(key.withName(name), rows.value(Image.AFTER, key));
    }
    IMAGES.forEach(image -> cells.forEach(cell -> add(image.of(cell), rows.value(image, cell))));
    relation = new Relation.Computed(
        table.name(), List.copyOf(columns), table.defaultFamily(), rows.select(values), 1);
  }

  private void add(Column named, Expr value) {
    columns.add(new Column(columns.size(), named.family(), named.name(), value.type(), true, null));
    values.add(value);
  }

  public static FromTable of(TableCall call, FromContext context) {
    String use = CHANGES + context.text().at(call.table());
    if (call.arguments().size() > 1) {
      throw SqlError.INVALID_SQL.with(
          use + " takes a table's name and where to start. Choose among its rows with WHERE.");
    }
    Expr start = call.arguments().isEmpty()
        ? new Expr.Literal(null, DataType.BIGINT)
        : Types.settle(call.arguments().get(0), DataType.BIGINT);
    if (!start.type().kind().isNumeric() && !TIMES.contains(start.type().category())) {
      throw SqlError.TYPE_MISMATCH.with(
          use + " starts at a position or a timestamp, but has a " + start.type() + ".");
    }
    return new ChangesTable(
        followed(call, context),
        new Extent.Changes(ClockTimes.moment(start, use, context.planning()), false));
  }

  public static FromTable position(TableCall call, FromContext context) {
    if (!call.arguments().isEmpty()) {
      throw SqlError.INVALID_SQL.with(CHANGE_POSITION + context.text().at(call.table())
          + " takes a table's name and nothing else.");
    }
    Relation.Stored table = followed(call, context);
    List<Column> columns = List.of(ChangeColumns.POSITION);
    Plan scan = new Plan.Scan(
        table.table(),
        columns,
        null,
        Plan.Direction.FORWARD,
        table.via(),
        new Extent.ChangePosition());
    Relation row = Relation.Computed.of(table.name(), columns, scan, 1);
    return () -> row;
  }

  /** Refuses a relation that has no changes of its own. */
  private static Relation.Stored followed(TableCall call, FromContext context) {
    Relation relation = context.relations().apply(call.table());
    if (!(relation instanceof Relation.Stored stored)
        || context.planning().object(CatalogObject.Kind.INDEX, relation.name()).isPresent()) {
      throw SqlError.INVALID_SQL.with(call.function() + context.text().at(call.table())
          + " follows a table, or a view that is SELECT * of one, and " + relation.name()
          + " is neither. Name the table that has its rows.");
    }
    Extent.Changes.requireKept(stored.table());
    return stored;
  }

  @Override
  public Relation relation() {
    return relation;
  }

  @Override
  public List<Column> unlisted() {
    return List.of(ChangeColumns.COMMIT);
  }

  @Override
  public Plan plan(List<Column> extra) {
    return rows.select(
        Stream.concat(values.stream(), extra.stream().map(rows::field)).toList());
  }
}
