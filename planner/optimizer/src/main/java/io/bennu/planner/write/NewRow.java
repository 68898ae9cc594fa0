package io.bennu.planner.write;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.parser.Statement;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/** The columns that an UPSERT or INSERT gives values for, and those that it therefore writes. */
final class NewRow {
  final List<Column> listed;

  /** The key, the other listed columns, and then those that the writer fills in. */
  final List<Column> written;

  private final Target target;
  private final Statement.NewRows rows;
  private final Map<Integer, Integer> places = new HashMap<>();

  /** Each row has {@code width} values. */
  NewRow(Target target, Statement.NewRows rows, int width) {
    this.target = target;
    this.rows = rows;
    List<Column> visible = target.relation.columns();
    listed = rows.columns().isEmpty()
        ? visible.subList(0, Math.min(width, visible.size()))
        : target.find(rows.columns());
    requireWidth(width);
    rows.rows().forEach(row -> requireWidth(row.size()));
    listed.forEach(column -> places.put(column.id(), places.size()));
    written = Stream.of(
            target.key.stream(),
            listed.stream().filter(column -> !column.isKey()),
            target.columns.stream()
                .filter(column ->
                    !column.isKey() && !lists(column) && (isGenerated(column) || isFixed(column))))
        .flatMap(columns -> columns)
        .toList();
    if (!rows.overriding()) {
      listed.stream()
          .filter(column -> column.generator() != null && !isDefaultInAll(column))
          .forEach(column -> target.requireOverridable(
              column,
              "Leave it out, give DEFAULT, or write OVERRIDING SYSTEM VALUE before VALUES."));
    }
  }

  private void requireWidth(int width) {
    if (width != listed.size()) {
      throw SqlError.INVALID_SQL.with(
          "A row for %s has %d values, for %d columns. Give one value for each."
              .formatted(target.relation.name(), width, listed.size()));
    }
  }

  private boolean isDefaultInAll(Column column) {
    int place = requireNonNull(places.get(column.id()));
    return rows.query() == null
        && rows.rows().stream().allMatch(row -> Target.isDefault(row.get(place)));
  }

  private boolean lists(Column column) {
    return places.containsKey(column.id());
  }

  private boolean isFixed(Column column) {
    return target.relation.fixed().containsKey(column.id());
  }

  /** Whether the writer makes up its value, which a row that exists must not be given. */
  boolean isGenerated(Column column) {
    return column.generator() != null && !lists(column) && !isFixed(column);
  }

  /** Whether a key part is drawn from its identity, so that the row is meant to be new. */
  boolean drawsKey() {
    return target.key.stream()
        .anyMatch(part -> part.generator() instanceof Generator.Identity
            && (lists(part) ? isDefaultInAll(part) : isGenerated(part)));
  }

  /** No other row can have a hidden key's value, so it is not looked for. */
  Write.Kind insertKind() {
    return target.key.stream().anyMatch(Column::hidden) ? Write.Kind.UPSERT : Write.Kind.INSERT;
  }

  void requireComplete() {
    for (Column column : target.columns) {
      if (!column.nullable() && !lists(column) && Exprs.isNull(target.defaultValue(column))) {
        throw column.nullRefused(target.relation.name());
      }
    }
  }

  /** Puts a row's values in written order. {@code nodes} tell which are DEFAULT, if any can be. */
  List<Expr> arrange(List<Expr> values, List<SqlNode> nodes) {
    List<Expr> row = new ArrayList<>(written.size());
    for (Column column : written) {
      Integer place = places.get(column.id());
      row.add(
          place == null || (!nodes.isEmpty() && Target.isDefault(nodes.get(place)))
              ? target.defaultValue(column)
              : Types.settle(values.get(place), column.type()));
    }
    return List.copyOf(row);
  }
}
