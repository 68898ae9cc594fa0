package io.bennu.api.ddl;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out the storage of a new index, as {@link Index} describes it. */
final class IndexLayout {

  private static final String FAMILY = "0";

  private final Target target;
  private final SchemaBuilder storage;
  private final List<RowExpression> expressions = new ArrayList<>();

  /** The table's columns that the storage holds as they are. */
  private final Set<Integer> held = new HashSet<>();

  private IndexLayout(Target target, long id, TableName name) {
    this.target = target;
    // A commit forces the log if any of its tables asks, so the indexed table alone decides.
    TableOptions options = new TableOptions(
        0,
        FAMILY,
        false,
        retention(target.table().options().retention()),
        target.table().options().multiTenant(),
        false,
        false,
        Map.of());
    this.storage = new SchemaBuilder(id, name, options, "");
  }

  /** No read of the past uses an index, so it keeps only the versions that open reads need. */
  static Retention retention(Retention ofTable) {
    return new Retention(0, 1, false, ofTable.ttlMillis());
  }

  static Index of(Draft draft, Target target, TableName name, IndexDdl.Create ddl) {
    IndexLayout layout = new IndexLayout(target, draft.newId(), name);
    TableSchema table = target.table();
    int firstPart = table.options().multiTenant() ? 1 : 0;
    table.key().stream().limit(firstPart).forEach(layout::addTableKeyPart);
    List<Expr> nullTests = layout.addParts(ddl);
    List<KeyPart> rest = table.key().stream()
        .filter(part -> !layout.held.contains(part.column().id()))
        .toList();
    if (ddl.unique()) {
      layout.addTieBreakers(rest, nullTests);
      rest.forEach(part -> layout.include(part.column()));
    } else {
      rest.forEach(layout::addTableKeyPart);
    }
    ddl.include().forEach(column -> layout.include(target.column(column)));
    return new Index(
        draft.tenant(),
        table.originId(),
        target.view() == null ? Index.NO_VIEW : target.id(),
        layout.storage.build(),
        List.copyOf(layout.expressions),
        firstPart,
        ddl.parts().size(),
        filter(target, ddl.filter()),
        ddl.unique(),
        ddl.type(),
        Index.State.ACTIVE);
  }

  static Index including(Index index, TableSchema table, List<Column> columns) {
    SchemaBuilder storage = new SchemaBuilder(index.storage());
    List<RowExpression> expressions = new ArrayList<>(index.expressions());
    for (Column column : columns) {
      storage.put(
          new Column(storage.nextColumnId(), FAMILY, column.name(), column.type(), true, null));
      expressions.add(RowExpression.of(table, column));
    }
    return index
        .withExpressions(List.copyOf(expressions), index.filter())
        .with(storage.build(), index.state());
  }

  /** Returns an IS NULL test of each part that may be NULL. */
  private List<Expr> addParts(IndexDdl.Create ddl) {
    if (ddl.parts().isEmpty()) {
      throw SqlError.INVALID_SQL.with("Index " + ddl.name() + " needs at least one column.");
    }
    List<Expr> nullTests = new ArrayList<>();
    Set<Expr> seen = new HashSet<>();
    for (IndexDdl.Part part : ddl.parts()) {
      RowExpression expression = target.resolve(part.expression());
      if (expression.expr().scalar() || !seen.add(expression.expr())) {
        throw SqlError.INVALID_SQL.with(
            "Index %s cannot have the part %s: each part must read a column, and differ from the others."
                .formatted(ddl.name(), expression.sql()));
      }
      if (add(expression, true, part.descending()).nullable()) {
        nullTests.add(
            new Expr.Call(Operator.IS_NULL, List.of(expression.expr()), DataType.BOOLEAN));
      }
    }
    return nullTests;
  }

  private void addTableKeyPart(KeyPart part) {
    add(RowExpression.of(target.visible(), part.column()), true, part.descending());
  }

  private void addTieBreakers(List<KeyPart> rest, List<Expr> nullTests) {
    for (KeyPart part : nullTests.isEmpty() ? List.<KeyPart>of() : rest) {
      RowExpression column = RowExpression.of(target.visible(), part.column());
      DataType type = part.column().type();
      List<Expr> operands =
          List.of(join(Operator.OR, nullTests), column.expr(), new Expr.Literal(null, type));
      add(
          new RowExpression(
              column.sql(), new Expr.Call(Operator.CASE, operands, type), column.mentions()),
          true,
          part.descending());
    }
  }

  private void include(Column column) {
    if (!held.contains(column.id())) {
      add(RowExpression.of(target.visible(), column), false, false);
    }
  }

  /** Only a key column is sure to stay NOT NULL, and the stored form of a key depends on that. */
  private Column add(RowExpression expression, boolean inKey, boolean descending) {
    Column source = expression.expr() instanceof Expr.Field field
        ? target.visible().column(field.index()).orElseThrow()
        : null;
    Column column = new Column(
        storage.nextColumnId(),
        inKey ? "" : FAMILY,
        source == null ? expression.sql() : source.name(),
        expression.expr().type(),
        source == null || !source.isKey() || source.nullable(),
        null);
    if (inKey) {
      storage.addKeyPart(column, descending);
    } else {
      storage.put(column);
    }
    if (source != null) {
      held.add(source.id());
    }
    expressions.add(expression);
    return column;
  }

  private static @Nullable RowExpression filter(Target target, @Nullable ExpressionDefinition own) {
    RowExpression declared = own == null ? null : target.resolveCondition(own);
    List<Expr> all = Stream.concat(
            target.views().stream().flatMap(view -> Stream.ofNullable(view.filter())),
            Stream.ofNullable(declared))
        .map(RowExpression::expr)
        .toList();
    if (all.isEmpty()) {
      return null;
    }
    Expr condition = join(Operator.AND, all);
    return declared == null
        ? new RowExpression("", condition)
        : new RowExpression(declared.sql(), condition, declared.mentions());
  }

  private static Expr join(Operator operator, List<Expr> conditions) {
    return conditions.size() == 1
        ? conditions.get(0)
        : new Expr.Call(operator, conditions, DataType.BOOLEAN);
  }
}
