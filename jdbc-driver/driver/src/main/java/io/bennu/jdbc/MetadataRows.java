package io.bennu.jdbc;

import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.catalog.NamePattern;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableView;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.describe.Descriptions;
import io.bennu.planner.describe.Descriptions.Described;
import io.bennu.planner.describe.Listing;
import io.bennu.planner.describe.Listing.Entry;
import io.bennu.planner.describe.Listing.TableType;
import io.bennu.planner.describe.Row;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the metadata results, in JDBC's order. System tables show only to a call that asks
 * for their schema or type, and sequences to one that asks for their type.
 */
record MetadataRows(PlanningContext catalog) {
  static final List<String> CLIENT_INFO =
      List.of(ConnectionSettings.APPLICATION, "ClientHostname", "ClientUser");

  private static final String SEQUENCE = "SEQUENCE";

  static Stream<Row> tableTypes() {
    return Stream.concat(
            Arrays.stream(TableType.values()).map(TableType::toString), Stream.of(SEQUENCE))
        .sorted()
        .map(type -> new Row().set("TABLE_TYPE", type));
  }

  /** The names that JDBC suggests. A connection keeps any other too. */
  static Stream<Row> clientInfo() {
    return CLIENT_INFO.stream()
        .map(name -> new Row()
            .set("NAME", name)
            .set("MAX_LEN", Integer.MAX_VALUE)
            .set(
                "DESCRIPTION",
                name.equals(ConnectionSettings.APPLICATION)
                    ? "Shown in SYSTEM.SESSIONS."
                    : "Kept by the connection, and not sent to the database."));
  }

  Stream<Row> tables(MetadataSearch search, String @Nullable [] types) {
    Listing listing = new Listing(catalog, search.names());
    Predicate<String> asked =
        type -> types != null && Arrays.stream(types).anyMatch(type::equalsIgnoreCase);
    Stream<Row> rows = Stream.empty();
    for (TableType type : TableType.values()) {
      if (type == TableType.SYSTEM_TABLE && asked.test(SEQUENCE)) { // Its place by name.
        rows = Stream.concat(
            rows,
            listing
                .sequences()
                .map(sequence -> Row.of(sequence.name()).set("TABLE_TYPE", SEQUENCE)));
      }
      if (types == null
          ? type != TableType.SYSTEM_TABLE || !search.anySchema()
          : asked.test(type.toString())) {
        rows = Stream.concat(
            rows, listing.entries(type).map(entry -> Descriptions.table(entry, listing)));
      }
    }
    return rows;
  }

  /** An index's columns show only to a call that gives a name. */
  Stream<Row> columns(MetadataSearch search, Predicate<String> column) {
    Listing listing = new Listing(catalog, search.names());
    return Arrays.stream(TableType.values())
        .filter(type -> type != TableType.SYSTEM_TABLE || !search.anySchema())
        .filter(type -> type != TableType.INDEX || !search.anyName())
        .flatMap(type -> listing.entries(type))
        .sorted(Comparator.comparing(Entry::name))
        .flatMap(Descriptions::columns)
        .filter(described -> column.test(described.column().name()))
        .map(MetadataRows::typed);
  }

  Stream<Row> primaryKeys(MetadataSearch search) {
    Listing listing = new Listing(catalog, search.names());
    return listing
        .tablesAndViews()
        .flatMap(entry -> key(entry).stream().map(MetadataRows::typed).sorted(by("COLUMN_NAME")));
  }

  Stream<Row> rowIdentifier(MetadataSearch search, boolean nullable) {
    Listing listing = new Listing(catalog, search.names());
    return listing
        .tablesAndViews()
        .map(MetadataRows::key)
        .filter(key -> nullable || key.stream().noneMatch(part -> part.column().nullable()))
        .flatMap(List::stream)
        .map(part -> typed(part)
            .set("SCOPE", DatabaseMetaData.bestRowSession)
            .set("PSEUDO_COLUMN", DatabaseMetaData.bestRowNotPseudo));
  }

  /** In the key's order. */
  private static List<Described> key(Entry entry) {
    return Descriptions.columns(entry)
        .filter(described -> !described.row().text("KEY_SEQ").isEmpty())
        .sorted(Comparator.comparingInt(part -> Integer.parseInt(part.row().text("KEY_SEQ"))))
        .toList();
  }

  Stream<Row> indexes(MetadataSearch search, boolean onlyUnique) {
    Listing listing = new Listing(catalog, search.names());
    return listing
        .indexes()
        .filter(on -> on.index().unique() || !onlyUnique)
        .sorted(Comparator.comparing(on -> !on.index().unique()))
        .flatMap(Descriptions::indexParts);
  }

  Stream<Row> parents(MetadataSearch search) {
    Listing listing = new Listing(catalog, search.names());
    return listing
        .entries(TableType.VIEW)
        .flatMap(entry -> entry.object() instanceof TableView view
            ? Stream.of(Row.of(view.name()).set("SUPERTABLE_NAME", view.parent().name()))
            : Stream.empty());
  }

  /**
   * As in Phoenix, NULL stands for what has no schema, so that tools which go by schemas find it.
   */
  Stream<Row> schemas(MetadataSearch search) {
    Listing listing = new Listing(catalog, search.names());
    Stream<String> system = search.anySchema()
        ? Stream.empty()
        : listing.entries(TableType.SYSTEM_TABLE).map(entry -> entry.name().schema());
    Stream<String> own = search.names().equals(NameSearch.NONE)
        ? Stream.empty()
        : new Listing(catalog, NameSearch.ALL)
            .schemasOrNone()
            .filter(NamePattern.of(search.names().schema()));
    return Stream.concat(own, system)
        .distinct()
        .sorted()
        .map(schema -> new Row().setText("TABLE_SCHEM", schema));
  }

  Stream<Row> functions(MetadataSearch search) {
    Listing listing = new Listing(catalog, search.names());
    return listing
        .functions()
        .map(function -> about(function).set("FUNCTION_TYPE", DatabaseMetaData.functionNoTable));
  }

  /** The result comes first, without a name. The parameters are named P1, P2 and so on. */
  Stream<Row> functionColumns(MetadataSearch search, Predicate<String> column) {
    Listing listing = new Listing(catalog, search.names());
    return listing
        .functions()
        .flatMap(function -> IntStream.rangeClosed(0, function.parameters().size())
            .mapToObj(place -> functionColumn(function, place)))
        .filter(row -> column.test(row.text("COLUMN_NAME")));
  }

  private static Row functionColumn(JavaFunction function, int place) {
    boolean result = place == 0;
    return MetadataTypes.describe(
            about(function), result ? function.returns() : function.parameters().get(place - 1))
        .set("COLUMN_NAME", result ? "" : "P" + place)
        .set(
            "COLUMN_TYPE",
            result ? DatabaseMetaData.functionReturn : DatabaseMetaData.functionColumnIn)
        .set("NULLABLE", DatabaseMetaData.functionNullable)
        .set("ORDINAL_POSITION", place)
        .set("IS_NULLABLE", "YES");
  }

  private static Row about(JavaFunction function) {
    return new Row()
        .setText("FUNCTION_SCHEM", function.name().schema())
        .set("FUNCTION_NAME", function.name().name())
        .set("SPECIFIC_NAME", function.name().name());
  }

  private static Row typed(Described described) {
    return MetadataTypes.describe(described.row(), described.column().type());
  }

  private static Comparator<Row> by(String column) {
    return Comparator.comparing(row -> row.text(column));
  }
}
