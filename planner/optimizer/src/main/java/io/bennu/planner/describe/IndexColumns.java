package io.bennu.planner.describe;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.describe.Listing.IndexOn;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What an index holds, in terms of its table's columns. */
public final class IndexColumns {
  private IndexColumns() {}

  /**
   * One of the declared parts.
   *
   * @param name a column's name, or else the expression's text
   * @param sql as CREATE INDEX writes it
   */
  public record Part(String name, String sql, boolean isColumn, boolean descending) {}

  public static List<Part> parts(IndexOn on) {
    Index index = on.index();
    ColumnText text = new ColumnText(on.owner());
    List<Part> parts = new ArrayList<>();
    for (RowExpression part : index.parts()) {
      Optional<Column> column = text.column(part.expr());
      String sql = column.map(text::name).orElseGet(() -> text.sql(part));
      boolean descending =
          index.storage().key().get(index.firstPart() + parts.size()).descending();
      parts.add(
          new Part(column.map(Column::name).orElse(sql), sql, column.isPresent(), descending));
    }
    return parts;
  }

  /** The INCLUDE columns. */
  static List<Column> included(IndexOn on) {
    Index index = on.index();
    ColumnText text = new ColumnText(on.owner());
    return index.expressions().stream()
        .skip((long) index.firstPart() + index.partCount())
        .flatMap(expression -> text.column(expression.expr()).stream())
        .filter(column -> !column.isKey())
        .toList();
  }

  /** The index's own WHERE, without that of its view. Empty if it has none. */
  public static String filter(IndexOn on) {
    RowExpression filter = on.index().filter();
    return filter == null ? "" : new ColumnText(on.owner()).sql(filter);
  }

  /** Whether a UNIQUE constraint says all that there is to say of the index. */
  static boolean isConstraint(IndexOn on) {
    Index index = on.index();
    return index.unique()
        && index.type() == Index.Type.GLOBAL
        && index.viewId() == Index.NO_VIEW
        && index.tenant().isEmpty()
        && index.filter() == null
        && included(on).isEmpty()
        && parts(on).stream().allMatch(part -> part.isColumn && !part.descending);
  }

  /** The entries of an index that a query names. Empty if there is no such index. */
  public static Optional<Relation.Stored> toRead(PlanningContext context, TableName name) {
    return new Listing(context, NameSearch.exactly(name)).index(name).map(on -> {
      boolean current = on.index().state() != Index.State.DISABLED
          && context.indexes(on.owner().table()).stream()
              .anyMatch(index -> index.id() == on.index().id());
      if (!current) {
        throw SqlError.UNSUPPORTED.with(
            "Index %s cannot be read while it is disabled, under CurrentSCN, or with uncommitted writes to its table. Read %s."
                .formatted(name, on.owner().name()));
      }
      return relation(on);
    });
  }

  /** As in Phoenix, a column is named FAMILY:NAME, with no family for a key or an expression. */
  static Relation.Stored relation(IndexOn on) {
    Index index = on.index();
    ColumnText text = new ColumnText(on.owner());
    List<Column> stored = index.storage().columns();
    int declared = index.firstPart() + index.partCount();
    Map<String, Column> columns = new LinkedHashMap<>();
    IntStream.range(0, stored.size()).forEach(i -> {
      RowExpression held = index.expressions().get(i);
      Optional<Column> source = text.column(held.expr());
      if (source.isPresent() || (i < declared && !(held.expr() instanceof Expr.Field))) {
        String name = source
            .map(column -> column.family() + ":" + column.name())
            .orElseGet(() -> ":" + text.sql(held));
        Column own = stored.get(i);
        columns.putIfAbsent(
            name,
            new Column(
                own.id(), own.family(), name, own.type(), own.nullable(), own.defaultValue()));
      }
    });
    return new Relation.Stored(
        index.name(),
        index.storage(),
        List.copyOf(columns.values()),
        null,
        Map.of(),
        List.of(),
        false);
  }
}
