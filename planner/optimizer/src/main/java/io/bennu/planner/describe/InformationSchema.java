package io.bennu.planner.describe;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Check;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.SequenceOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.describe.Listing.Entry;
import io.bennu.planner.describe.Listing.TableType;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of the standard's system tables. */
final class InformationSchema {
  /** The condition is empty unless it is a CHECK, and the columns are if it is. */
  private record Constraint(
      TableSchema table, String name, String type, List<String> columns, String condition) {
    Row row() {
      return Row.of(table.name())
          .set("CONSTRAINT_SCHEMA", table.name().schema())
          .set("CONSTRAINT_NAME", name)
          .set("CONSTRAINT_TYPE", type)
          .set("IS_DEFERRABLE", "NO")
          .set("INITIALLY_DEFERRED", "NO")
          .set("ENFORCED", "YES")
          .set("CHECK_CLAUSE", condition);
    }
  }

  private InformationSchema() {}

  static Stream<Row> schemata(Listing listing) {
    return listing.schemas().map(schema -> new Row().set("SCHEMA_NAME", schema));
  }

  static Stream<Row> tables(Listing listing) {
    return listing.tablesAndViews().map(entry -> relation(entry, listing));
  }

  static Stream<Row> families(Listing listing) {
    return listing.entries(TableType.TABLE).flatMap(entry -> {
      TableSchema table = ((Relation.Stored) entry.relation()).table();
      return table.families().stream()
          .map(family -> Descriptions.setRetention(
                  Row.of(entry.name()), table.options().retention(family))
              .set("COLUMN_FAMILY", family));
    });
  }

  static Stream<Row> views(Listing listing) {
    return listing.entries(TableType.VIEW).map(entry -> relation(entry, listing));
  }

  private static Row relation(Entry entry, Listing listing) {
    Row row = Descriptions.tableWithRetention(entry, listing);
    boolean writable = Descriptions.isWritable(entry);
    return row.set("TABLE_TYPE", entry.type() == TableType.TABLE ? "BASE TABLE" : "VIEW")
        .set("VIEW_DEFINITION", row.get("VIEW_STATEMENT"))
        .set("CHECK_OPTION", writable ? "CASCADED" : "NONE")
        .setYesOrNo("IS_UPDATABLE", writable)
        .setYesOrNo("IS_INSERTABLE_INTO", writable);
  }

  static Stream<Row> columns(Listing listing) {
    return listing
        .tablesAndViews()
        .flatMap(Descriptions::columns)
        .map(described -> column(described.column(), described.row()));
  }

  private static Row column(Column column, Row row) {
    type(row, column.type())
        .set("COLUMN_DEFAULT", row.get("COLUMN_DEF"))
        .set("IS_IDENTITY", row.get("IS_AUTOINCREMENT"))
        .set("IS_GENERATED", "NEVER");
    if (column.generator() instanceof Generator.Identity identity) {
      SequenceOptions options = identity.options();
      row.set("IDENTITY_GENERATION", identity.always() ? "ALWAYS" : "BY DEFAULT")
          .set("IDENTITY_START", options.start())
          .set("IDENTITY_INCREMENT", options.increment())
          .set("IDENTITY_MAXIMUM", options.max())
          .set("IDENTITY_MINIMUM", options.min())
          .setYesOrNo("IDENTITY_CYCLE", options.cycle());
    }
    return row;
  }

  private static Row type(Row row, DataType type) {
    row.set("DATA_TYPE", type.name());
    return switch (type.category()) {
      case TEXT, BINARY -> row.setPositive("CHARACTER_MAXIMUM_LENGTH", type.precision());
      case INTEGER ->
        number(row, Long.SIZE + 1 - Long.numberOfLeadingZeros(type.maxLong()), 2)
            .set("NUMERIC_SCALE", 0);
      case FLOATING -> number(row, type.kind().signed() == TypeKind.FLOAT ? 24 : 53, 2);
      case DECIMAL ->
        number(row, type.precision(), 10)
            .set("NUMERIC_SCALE", type.precision() == 0 ? null : type.scale());
      case TEMPORAL -> row.set("DATETIME_PRECISION", type.storedAsLong() ? 3 : 9);
      case BOOLEAN, UUID, ARRAY -> row;
    };
  }

  private static Row number(Row row, int digits, int radix) {
    return row.setPositive("NUMERIC_PRECISION", digits).set("NUMERIC_PRECISION_RADIX", radix);
  }

  static Stream<Row> tableConstraints(Listing listing) {
    return constraints(listing).map(Constraint::row);
  }

  static Stream<Row> checkConstraints(Listing listing) {
    return constraints(listing).filter(c -> !c.condition.isEmpty()).map(Constraint::row);
  }

  static Stream<Row> keyColumnUsage(Listing listing) {
    return constraints(listing)
        .flatMap(constraint -> IntStream.range(0, constraint.columns.size())
            .mapToObj(i -> constraint
                .row()
                .set("COLUMN_NAME", constraint.columns.get(i))
                .set("ORDINAL_POSITION", i + 1)));
  }

  private static Stream<Constraint> constraints(Listing listing) {
    List<Constraint> all = new ArrayList<>();
    listing.entries(TableType.TABLE).forEach(entry -> {
      TableSchema table = ((Relation.Stored) entry.relation()).table();
      List<String> key =
          entry.relation().key().stream().map(p -> p.column().name()).toList();
      if (!key.isEmpty()) {
        String name = table.keyName().isEmpty() ? table.name().name() + "_PKEY" : table.keyName();
        all.add(new Constraint(table, name, "PRIMARY KEY", key, ""));
      }
      ColumnText text = new ColumnText(entry.relation());
      for (Check check : table.checks()) {
        all.add(
            new Constraint(table, check.name(), "CHECK", List.of(), text.sql(check.condition())));
      }
    });
    listing.indexes().filter(IndexColumns::isConstraint).forEach(on -> {
      List<String> columns =
          IndexColumns.parts(on).stream().map(IndexColumns.Part::name).toList();
      all.add(new Constraint(on.owner().table(), on.index().name().name(), "UNIQUE", columns, ""));
    });
    return all.stream().sorted(Comparator.comparing(constraint -> constraint.table.name()));
  }

  static Stream<Row> sequences(Listing listing) {
    return listing.sequences().map(sequence -> {
      SequenceOptions options = sequence.options();
      return type(named("SEQUENCE", sequence), DataType.BIGINT)
          .set("START_VALUE", options.start())
          .set("MINIMUM_VALUE", options.min())
          .set("MAXIMUM_VALUE", options.max())
          .set("INCREMENT", options.increment())
          .setYesOrNo("CYCLE_OPTION", options.cycle());
    });
  }

  static Stream<Row> routines(Listing listing) {
    return listing
        .functions()
        .map(function -> type(named("ROUTINE", function), function.returns())
            .set("SPECIFIC_SCHEMA", function.name().schema())
            .set("SPECIFIC_NAME", function.name().name())
            .set("ROUTINE_TYPE", "FUNCTION")
            .set("ROUTINE_BODY", "EXTERNAL")
            .set("EXTERNAL_NAME", function.className() + "." + function.methodName())
            .set("EXTERNAL_LANGUAGE", "JAVA")
            .set(
                "PARAMETER_TYPES",
                function.parameters().stream()
                    .map(DataType::toString)
                    .collect(Collectors.joining(", "))));
  }

  static Stream<Row> indexes(Listing listing) {
    return listing.indexes().map(on -> {
      Index index = on.index();
      return Row.of(on.owner().name())
          .set("INDEX_SCHEMA", index.name().schema())
          .set("INDEX_NAME", index.name().name())
          .set("INDEX_TYPE", index.type().name())
          .setYesOrNo("IS_UNIQUE", index.unique())
          .set("INDEX_STATE", index.state().name())
          .setText("FILTER_CONDITION", IndexColumns.filter(on))
          .set("INDEX_DEFINITION", CreateText.index(on));
    });
  }

  static Stream<Row> indexColumns(Listing listing) {
    return listing.indexes().flatMap(Descriptions::indexParts);
  }

  private static Row named(String prefix, CatalogObject object) {
    return new Row()
        .set(prefix + "_SCHEMA", object.name().schema())
        .set(prefix + "_NAME", object.name().name());
  }
}
