package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.ExprCheck;
import io.bennu.api.type.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table or a {@link TableView} that DDL names.
 *
 * @param views from the one over the table to the one that is named; none for the table itself
 * @param visible the table with the name and the columns that SQL sees through the views
 */
record Target(TableSchema table, List<TableView> views, TableSchema visible) {
  static Target named(Draft draft, TableName name) {
    Optional<TableSchema> table = draft.before().table(name);
    if (table.isPresent()) {
      return of(draft.table(table.get().originId()));
    }
    CatalogObject view = draft
        .object(CatalogObject.Kind.VIEW, name)
        .orElseThrow(() -> SchemaRules.unknownTable(name));
    CaptureRules.requireNone(view);
    if (view instanceof TableView tableView) {
      return of(draft, tableView);
    }
    throw SqlError.NOT_WRITABLE.with(
        "View %s is a view of a query, and this needs a table or a view of one.".formatted(name));
  }

  /** A table that the session may alter. */
  static Target ownTable(Draft draft, TableName name) {
    if (draft.object(CatalogObject.Kind.VIEW, name).isPresent()) {
      throw SqlError.NOT_WRITABLE.with(name + " is a view, and this statement needs a table.");
    }
    return named(draft, name).requireOwn(draft);
  }

  static Target of(TableSchema table) {
    return new Target(table, List.of(), table);
  }

  static Target of(Draft draft, TableView view) {
    Deque<TableView> chain = new ArrayDeque<>(List.of(view));
    while (chain.getFirst().parentId() != view.tableId()) {
      chain.addFirst((TableView) requireNonNull(draft.object(chain.getFirst().parentId())));
    }
    TableSchema table = draft.table(view.tableId());
    SchemaBuilder visible = new SchemaBuilder(table).name(view.name());
    for (TableView each : chain) {
      each.droppedColumnIds().forEach(visible::remove);
      each.columns().forEach(visible::put);
    }
    return new Target(table, List.copyOf(chain), visible.build());
  }

  /** Null for a table. */
  @Nullable
  TableView view() {
    return views.isEmpty() ? null : views.get(views.size() - 1);
  }

  /** The id that other objects refer to it by. */
  long id() {
    TableView view = view();
    return view == null ? table.originId() : view.id();
  }

  TableName name() {
    return visible.name();
  }

  Target requireOwn(Draft draft) {
    TableView view = view();
    Names.requireOwner(
        draft,
        view == null ? CatalogObject.GLOBAL : view.tenant(),
        (view == null ? "table " : "view ") + name());
    return this;
  }

  Optional<Column> find(Ddl.ColumnName column) {
    return visible.findColumn(column.family(), column.name());
  }

  Column column(Ddl.ColumnName column) {
    return find(column).orElseThrow(() -> SchemaRules.unknownColumn(name(), column.toString()));
  }

  RowExpression resolve(ExpressionDefinition definition) {
    List<RowExpression.Mention> mentions = new ArrayList<>();
    int last = 0;
    for (RowExpression.Mention mention : definition.mentions()) {
      if (mention.start() < last
          || mention.end() < mention.start()
          || mention.end() > definition.sql().length()) {
        throw malformed(definition);
      }
      last = mention.end();
      int id = column(definition, mention.column()).id();
      mentions.add(new RowExpression.Mention(mention.start(), mention.end(), id));
    }
    return new RowExpression(
        definition.sql(), resolve(definition, definition.expr()), List.copyOf(mentions));
  }

  RowExpression resolveCondition(ExpressionDefinition definition) {
    if (!definition.expr().type().equals(DataType.BOOLEAN)) {
      throw SqlError.TYPE_MISMATCH.with(definition.sql() + " is not a condition.");
    }
    return resolve(definition);
  }

  private Expr resolve(ExpressionDefinition definition, Expr expr) {
    if (expr instanceof Expr.Parameter || expr instanceof Expr.External) {
      throw SqlError.INVALID_SQL.with(
          "%s must depend on the row alone: it cannot hold a parameter, a Java function or a function whose value changes."
              .formatted(definition.sql()));
    }
    if (!(expr instanceof Expr.Field field)) {
      ExprCheck.checkOwn(expr);
      return expr.mapOperands(operand -> resolve(definition, operand));
    }
    Column column = column(definition, field.index());
    if (!column.type().equals(field.type())) {
      throw SchemaRules.staleObject();
    }
    return new Expr.Field(column.id(), column.type());
  }

  private Column column(ExpressionDefinition definition, int place) {
    if (place < 0 || place >= definition.columns().size()) {
      throw malformed(definition);
    }
    return column(definition.columns().get(place));
  }

  private static BennuException malformed(ExpressionDefinition definition) {
    return SqlError.BAD_ARGUMENT.with(definition.sql() + " does not match its list of columns.");
  }
}
