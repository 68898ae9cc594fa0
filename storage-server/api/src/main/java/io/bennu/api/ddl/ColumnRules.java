package io.bennu.api.ddl;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Adds columns, and changes what a column allows and defaults to. */
final class ColumnRules {
  private ColumnRules() {}

  static void add(Draft draft, Ddl.AddColumns ddl) {
    if (ddl.options() != null) {
      TableRules.setOptions(draft, ddl.options());
    }
    Target target = Target.named(draft, ddl.table()).requireOwn(draft);
    List<Column> columns = newColumns(target, ddl.columns(), ddl.ifNotExists());
    if (columns.isEmpty() && !ddl.columns().isEmpty()) {
      return;
    }
    columns.forEach(column -> requireFreeInViews(draft, target, column));
    TableView view = target.view();
    if (view != null) {
      if (!ddl.constraints().isEmpty()) {
        throw SqlError.UNSUPPORTED.with(
            "View %s cannot have constraints. Add them to its table, or create a UNIQUE INDEX on the view."
                .formatted(view.name()));
      }
      include(draft, target, ddl, ViewRules.addColumns(draft, view, columns));
      return;
    }
    SchemaBuilder schema = new SchemaBuilder(target.table());
    for (Column column : columns) {
      if (column.generator() != null && column.defaultValue() == null) {
        throw SqlError.UNSUPPORTED.with(
            "The DEFAULT of the added column %s must have one value for the rows that %s has. Add it without one, then use ALTER COLUMN SET DEFAULT."
                .formatted(column.name(), target.name()));
      }
      if (!column.nullable() && column.defaultValue() == null) {
        draft.validate(target.id());
      }
      schema.put(column);
    }
    draft.alter(schema.build());
    include(draft, target, ddl, columns);
    ConstraintRules.add(draft, target.id(), ddl.constraints());
  }

  private static void include(
      Draft draft, Target target, Ddl.AddColumns ddl, List<Column> columns) {
    List<String> names = ddl.cascadeIndexes();
    if (names != null) {
      IndexRules.named(draft, target, names)
          .forEach(index -> IndexRules.include(draft, index, target.table(), columns));
    }
  }

  /** The columns, with the ids that come next in the table. */
  static List<Column> newColumns(
      Target target, List<Ddl.ColumnDefinition> definitions, boolean skipExisting) {
    SchemaBuilder names = new SchemaBuilder(target.visible());
    List<Column> columns = new ArrayList<>();
    for (Ddl.ColumnDefinition definition : definitions) {
      String family = SchemaRules.family(definition.name(), target.table().options());
      if (names.has(family, definition.name().name())) {
        if (skipExisting) {
          continue;
        }
        throw SchemaRules.columnExists(target.name(), definition.name());
      }
      if (definition.identity() != null) {
        throw SqlError.UNSUPPORTED.with(
            "The identity column %s can only be declared in CREATE TABLE."
                .formatted(definition.name()));
      }
      Column column = SchemaRules.column(target.name(), names.nextColumnId(), family, definition);
      names.put(column);
      columns.add(column);
    }
    return columns;
  }

  /** Refuses a column that a view below the target would show beside its own of that name. */
  static void requireFreeInViews(Draft draft, Target target, Column column) {
    Stream<? extends CatalogObject> views = target.view() == null
        ? draft.follow(Reference.adders(target.id(), column.name()))
        : ViewRules.below(draft, target.id()).stream();
    views
        .filter(view -> ((TableView) view).columns().stream().anyMatch(column::clashesWith))
        .findFirst()
        .ifPresent(view -> {
          throw SqlError.COLUMN_EXISTS.with(
              "The %s, which shows the columns of %s, has its own column %s. Choose another name."
                  .formatted(Names.describe(view), target.name(), column.name()));
        });
  }

  static void setNotNull(Draft draft, AlterTable.SetNotNull ddl) {
    Target target = Target.ownTable(draft, ddl.table());
    Column column = target.column(ddl.column());
    if (column.nullable() != ddl.notNull()) {
      return;
    }
    if (column.isKey() || column.generator() instanceof Generator.Identity) {
      throw SqlError.UNSUPPORTED.with("Whether the %s column %s.%s may be NULL cannot change."
          .formatted(column.isKey() ? "key" : "identity", target.name(), column.name()));
    }
    draft.alter(new SchemaBuilder(target.table())
        .put(column.withNullable(!ddl.notNull()))
        .build());
    if (ddl.notNull()) {
      draft.validate(target.id());
    }
  }

  /**
   * Stored rows go on reading as {@link Column#defaultValue}, so the new default is a generator.
   */
  static void setDefault(Draft draft, AlterTable.SetDefault ddl) {
    Target target = Target.ownTable(draft, ddl.table());
    Column column = target.column(ddl.column());
    if (column.generator() instanceof Generator.Identity) {
      throw SqlError.INVALID_SQL.with("%s.%s is an identity column, and those have no DEFAULT."
          .formatted(target.name(), column.name()));
    } else if (RowTimestamps.marks(column)) {
      throw RowTimestamps.defaultRefused(target.name(), column);
    }
    Generator generator = ddl.sql() == null && column.defaultValue() == null
        ? null
        : new Generator.Expression(requireNonNullElse(ddl.sql(), "NULL"));
    draft.alter(
        new SchemaBuilder(target.table()).put(column.withGenerator(generator)).build());
  }
}
