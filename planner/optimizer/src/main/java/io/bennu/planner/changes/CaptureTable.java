package io.bennu.planner.changes;

import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.ChangeCapture.Scope;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.ChangeColumns.Image;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.parser.Hints;
import io.bennu.parser.SqlNames;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.FromContext;
import io.bennu.planner.bind.FromTable;
import io.bennu.planner.bind.RowFunctions;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.schema.Relation;
import io.bennu.planner.schema.Relations;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of a CDC object: the time of each change, the row's key, and a JSON event. */
public final class CaptureTable implements FromTable {
  private static final String EVENT = "CDC JSON";
  private static final Column PARTITION =
      Relation.Computed.column(0, RowFunctions.PARTITION_ID, new DataType(TypeKind.CHAR, 32, 0));

  private final ChangeCapture capture;
  private final Relation.Stored parent;
  private final ChangeRows rows;
  private final List<Expr> values = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();

  private CaptureTable(ChangeCapture capture, List<Scope> scopes, PlanningContext context) {
    this.capture = capture;
    this.parent = Relations.toFollow(context, capture.parent());
    Expr since = new Expr.Literal(capture.since(), DataType.BIGINT);
    this.rows = new ChangeRows(
        parent,
        new Extent.Changes(ClockTimes.moment(since, "CDC", context), true),
        List.of(new ObjectVersion(capture.id(), capture.version())));
    add(RowFunctions.ROW_TIMESTAMP, rows.field(ChangeColumns.COMMIT_TIME));
    parent.columns().stream()
        .filter(Column::isKey)
        .forEach(key -> add(key.name(), rows.value(Image.AFTER, key)));
    add(EVENT, event(scopes));
  }

  /** With the images that it was created to include. */
  public static Relation relation(ChangeCapture capture, PlanningContext context) {
    return new CaptureTable(capture, capture.scopes(), context).relation();
  }

  /** With those that the statement's CDC_INCLUDE hint names, if it has one. */
  public static FromTable of(ChangeCapture capture, FromContext context) {
    List<Scope> scopes = Hints.of(context.text()).all().stream()
        .filter(hint -> hint.name().equals("CDC_INCLUDE"))
        .findFirst()
        .map(hint -> Scope.named(hint.arguments()))
        .orElse(capture.scopes());
    return new CaptureTable(capture, scopes, context.planning());
  }

  /** The statement that makes it. */
  public static String createText(ChangeCapture capture) {
    return "CREATE CDC " + SqlNames.name(capture.name().name()) + " ON "
        + SqlNames.name(capture.parent())
        + (capture.scopes().isEmpty() ? "" : " INCLUDE (" + names(capture.scopes()) + ")");
  }

  private static String names(List<Scope> scopes) {
    return scopes.stream().map(Scope::name).collect(Collectors.joining(", "));
  }

  private void add(String name, Expr value) {
    columns.add(Relation.Computed.column(columns.size(), name, value.type()));
    values.add(value);
  }

  private Expr event(List<Scope> scopes) {
    List<Expr> operands = new ArrayList<>(List.of(rows.operation(), text(names(scopes))));
    for (Column column : parent.columns()) {
      if (!column.isKey() && !scopes.isEmpty()) {
        boolean plain = column.family().equals(parent.defaultFamily());
        operands.add(text(plain ? column.name() : column.family() + "." + column.name()));
        Stream.of(Image.BEFORE, Image.AFTER, Image.WRITTEN)
            .forEach(image -> operands.add(rows.value(image, column)));
      }
    }
    return LibraryCalls.build("CDC_EVENT", operands);
  }

  private static Expr text(String value) {
    return new Expr.Literal(value, DataType.VARCHAR);
  }

  @Override
  public Relation relation() {
    return Relation.Computed.of(capture.name(), List.copyOf(columns), plan(List.of()), 1);
  }

  @Override
  public List<Column> unlisted() {
    return List.of(PARTITION, ChangeColumns.POSITION);
  }

  /** All changes lie in one partition, whose id is as long as Phoenix's. */
  @Override
  public Plan plan(List<Column> extra) {
    Expr partition = new Expr.Literal("%032x".formatted(capture.id()), PARTITION.type());
    return rows.select(Stream.concat(
            values.stream(),
            extra.stream().map(column -> column.equals(PARTITION) ? partition : rows.field(column)))
        .toList());
  }
}
