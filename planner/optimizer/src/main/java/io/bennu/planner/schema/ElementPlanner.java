package io.bennu.planner.schema;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.exec.Scalar;
import io.bennu.parser.Definition;
import io.bennu.parser.Definition.NewColumn;
import io.bennu.parser.Fragment;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.expr.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans new columns, their defaults, and constraints. */
record ElementPlanner(PlanningContext context, Binder binder) {
  /** The id of a column that is yet to be made. */
  private static final int NO_ID = -1;

  /**
   * A DEFAULT.
   *
   * @param now its value at this moment; null too if it differs from row to row
   * @param sql null for a constant
   */
  private record Default(@Nullable Object now, @Nullable String sql) {}

  List<Ddl.ColumnDefinition> columns(List<NewColumn> columns) {
    return columns.stream().map(column -> column(column, column.type(), false)).toList();
  }

  /** With {@code forOldRows}, the table's rows read a DEFAULT of the clock as it is now. */
  Ddl.ColumnDefinition column(NewColumn column, @Nullable DataType type, boolean forOldRows) {
    if (type == null) {
      throw SqlError.SYNTAX.with(
          "Column " + column.name() + " has no type. Give it one, such as VARCHAR or BIGINT.");
    }
    Fragment written = column.defaultValue();
    Default given = written == null ? new Default(null, null) : bind(column.name(), type, written);
    return new Ddl.ColumnDefinition(
        column.name(),
        type,
        column.notNull(),
        given.sql == null || forOldRows ? given.now : null,
        given.sql,
        column.identity());
  }

  /** The text to keep of a DEFAULT, if it suits the type. */
  String defaultText(Ddl.ColumnName column, DataType type, Fragment written) {
    bind(column, type, written);
    return keptText(written);
  }

  private String keptText(Fragment written) {
    return KeptSql.ofDefault(written, context).sql();
  }

  private Default bind(Ddl.ColumnName column, DataType type, Fragment written) {
    try {
      Expr expr = binder
          .values(List.of(written.tree()))
          .orElseThrow(() -> SqlError.UNSUPPORTED.with("It cannot hold a subquery."))
          .get(0);
      Types.cast(expr, type);
      if (!expr.portable()) {
        return new Default(null, keptText(written));
      }
      Object[] start = {Instant.ofEpochMilli(System.currentTimeMillis())};
      Object now = Scalar.of(expr).evaluate(start);
      return new Default(
          now == null ? null : Values.assign(type, now),
          RowBinder.readsClock(expr) ? keptText(written) : null);
    } catch (BennuException e) {
      throw e.at("The DEFAULT of column " + column);
    }
  }

  static @Nullable Object evaluate(Expr constant) {
    return Scalar.of(constant).evaluate(new Object[0]);
  }

  /** The columns that a relation will have. Those that it has already keep their ids. */
  static List<Column> withNew(
      List<Column> old, List<Ddl.ColumnDefinition> added, Set<String> key, String defaultFamily) {
    List<Column> all = new ArrayList<>(old);
    Set<Ddl.ColumnName> taken = new HashSet<>();
    old.forEach(column -> taken.add(new Ddl.ColumnName(column.family(), column.name())));
    for (Ddl.ColumnDefinition column : added) {
      String name = column.name().name();
      String given = column.name().family();
      String family = !given.isEmpty() || key.contains(name) ? given : defaultFamily;
      if (taken.add(new Ddl.ColumnName(family, name))) {
        all.add(new Column(NO_ID, family, name, column.type(), true, null));
      }
    }
    return all;
  }

  static List<Constraint> constraints(Definition.Elements elements, RowBinder rows) {
    Stream<Constraint> checks = elements.checks().stream()
        .map(c -> new Constraint.Condition(c.name(), rows.condition(c.condition(), "CHECK")));
    return Stream.concat(checks, elements.uniques().stream()).toList();
  }

  /** A binder for the relation as it will be with these columns added. */
  RowBinder rows(Relation relation, List<Ddl.ColumnDefinition> added) {
    Set<String> key = relation.columns().stream()
        .filter(Column::isKey)
        .map(Column::name)
        .collect(Collectors.toSet());
    String family = relation.defaultFamily();
    return new RowBinder(
        context, binder, relation.name(), family, withNew(relation.columns(), added, key, family));
  }
}
