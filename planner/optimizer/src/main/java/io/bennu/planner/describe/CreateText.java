package io.bennu.planner.describe;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.catalog.SequenceOptions;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.type.TypeKind;
import io.bennu.parser.Options;
import io.bennu.parser.SqlNames;
import io.bennu.planner.changes.CaptureTable;
import io.bennu.planner.describe.Listing.IndexOn;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the DDL that makes an object as it is today. */
record CreateText(Listing listing) {
  String table(Relation.Stored relation) {
    TableSchema table = relation.table();
    ColumnText text = new ColumnText(relation);
    List<String> elements = new ArrayList<>();
    relation.columns().forEach(column -> elements.add(column(column, text)));
    if (!relation.key().isEmpty()) {
      elements.add(constraint(
          table.keyName(),
          "PRIMARY KEY",
          relation.key().stream()
              .map(part -> directed(SqlNames.name(part.column().name()), part.descending())
                  + rowTimestamp(part.column()))));
    }
    listing
        .indexes()
        .filter(on -> on.owner().name().equals(table.name()))
        .filter(IndexColumns::isConstraint)
        .forEach(on -> {
          Stream<String> columns = IndexColumns.parts(on).stream().map(IndexColumns.Part::sql);
          elements.add(constraint(on.index().name().name(), "UNIQUE", columns));
        });
    table.checks().forEach(check -> {
      elements.add(constraint(check.name(), "CHECK", Stream.of(text.sql(check.condition()))));
    });
    if (MappedTables.isView(table)) {
      String family = relation.defaultFamily();
      return "CREATE VIEW " + SqlNames.name(table.name()) + " " + list(elements.stream())
          + (family.equals(TableOptions.DEFAULT.defaultFamily())
              ? ""
              : " DEFAULT_COLUMN_FAMILY=" + SqlNames.text(family));
    }
    String options = String.join(", ", Options.toSql(table.options()));
    return "CREATE TABLE " + SqlNames.name(table.name()) + " " + list(elements.stream())
        + (options.isEmpty() ? "" : " " + options);
  }

  private static String rowTimestamp(Column column) {
    if (!RowTimestamps.marks(column)) {
      return "";
    }
    return column.type().category() == TypeKind.Category.TEMPORAL
        ? " ROW_TIMESTAMP AT TIME ZONE "
            + SqlNames.text(RowTimestamps.zone(column).getId())
        : " ROW_TIMESTAMP";
  }

  private static String constraint(String name, String kind, Stream<String> items) {
    return (name.isEmpty() ? "" : "CONSTRAINT " + SqlNames.name(name) + " ") + kind + " "
        + list(items);
  }

  private static String column(Column column, ColumnText text) {
    String defaultSql = ColumnText.defaultSql(column);
    String identity = column.generator() instanceof Generator.Identity generator
        ? " GENERATED %s AS IDENTITY (%s)"
            .formatted(generator.always() ? "ALWAYS" : "BY DEFAULT", options(generator.options()))
        : "";
    return text.full(column) + " " + column.type() + (column.nullable() ? "" : " NOT NULL")
        + (defaultSql.isEmpty() ? "" : " DEFAULT " + defaultSql) + identity;
  }

  /** A view that has dropped columns of its parent takes a second statement. */
  List<String> view(CatalogObject object) {
    String start = "CREATE VIEW " + SqlNames.name(object.name()) + " ";
    if (object instanceof ChangeCapture capture) {
      return List.of(CaptureTable.createText(capture));
    } else if (object instanceof QueryView view) {
      return List.of(start + list(view.columnNames().stream().map(SqlNames::name)) + " AS "
          + listing.currentSql(view));
    }
    TableView view = (TableView) object;
    ColumnText text = columnText(view);
    String added = view.columns().isEmpty()
        ? ""
        : list(view.columns().stream().map(column -> column(column, text))) + " ";
    String create = start + added + "AS " + query(view);
    List<String> dropped = listing.stored(view.parent()).stream()
        .flatMap(parent -> parent.columns().stream())
        .filter(column -> view.droppedColumnIds().contains(column.id()))
        .map(text::full)
        .toList();
    return dropped.isEmpty()
        ? List.of(create)
        : List.of(
            create,
            "ALTER VIEW " + SqlNames.name(view.name()) + " DROP COLUMN "
                + String.join(", ", dropped));
  }

  /** What follows the AS of a view. */
  String query(CatalogObject object) {
    if (object instanceof QueryView view) {
      return view.sql();
    }
    TableView view = (TableView) object;
    RowExpression filter = view.filter();
    return "SELECT * FROM " + SqlNames.name(view.parent())
        + (filter == null ? "" : " WHERE " + columnText(view).sql(filter));
  }

  private ColumnText columnText(TableView view) {
    return listing
        .stored(view.parent())
        .map(parent -> new ColumnText(
            Stream.concat(parent.columns().stream(), view.columns().stream()).toList(),
            parent.defaultFamily()))
        .orElseGet(() -> new ColumnText(view.columns(), ""));
  }

  static String index(IndexOn on) {
    Index index = on.index();
    ColumnText text = new ColumnText(on.owner());
    List<Column> included = IndexColumns.included(on);
    String filter = IndexColumns.filter(on);
    return "CREATE " + (index.unique() ? "UNIQUE " : "")
        + (index.type() == Index.Type.GLOBAL ? "" : index.type() + " ")
        + "INDEX " + SqlNames.name(index.name().name())
        + " ON " + SqlNames.name(on.owner().name()) + " "
        + list(IndexColumns.parts(on).stream().map(part -> directed(part.sql(), part.descending())))
        + (included.isEmpty() ? "" : " INCLUDE " + list(included.stream().map(text::name)))
        + (filter.isEmpty() ? "" : " WHERE " + filter);
  }

  static String sequence(Sequence sequence) {
    return "CREATE SEQUENCE " + SqlNames.name(sequence.name()) + " " + options(sequence.options());
  }

  private static String options(SequenceOptions options) {
    return "START WITH " + options.start() + " INCREMENT BY " + options.increment()
        + (options.min() == Long.MIN_VALUE ? "" : " MINVALUE " + options.min())
        + (options.max() == Long.MAX_VALUE ? "" : " MAXVALUE " + options.max())
        + (options.cycle() ? " CYCLE" : "")
        + " CACHE " + options.cache();
  }

  private static String directed(String part, boolean descending) {
    return descending ? part + " DESC" : part;
  }

  private static String list(Stream<String> items) {
    return items.collect(Collectors.joining(", ", "(", ")"));
  }
}
