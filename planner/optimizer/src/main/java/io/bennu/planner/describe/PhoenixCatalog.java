package io.bennu.planner.describe;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.SequenceOptions;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.describe.Listing.Entry;
import io.bennu.planner.describe.Listing.IndexOn;
import io.bennu.planner.describe.Listing.TableType;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The rows of Phoenix's system tables, with Phoenix's codes. In SYSTEM.CATALOG, an object has a
 * header row without a column or a family, a row for each column, and a row for each link, which
 * has the other object's name as its family.
 */
final class PhoenixCatalog {
  private static final int LINK_TO_INDEX = 1;
  private static final int LINK_TO_TABLE = 2;
  private static final int LINK_TO_PARENT = 3;
  private static final int ARRAY_CODES = 3000;

  /** Where Phoenix's code for a type is not JDBC's. */
  private static final Map<TypeKind, Integer> TYPE_CODES = Map.ofEntries(
      Map.entry(TypeKind.UNSIGNED_INT, 9),
      Map.entry(TypeKind.UNSIGNED_LONG, 10),
      Map.entry(TypeKind.UNSIGNED_TINYINT, 11),
      Map.entry(TypeKind.UNSIGNED_SMALLINT, 13),
      Map.entry(TypeKind.UNSIGNED_FLOAT, 14),
      Map.entry(TypeKind.UNSIGNED_DOUBLE, 15),
      Map.entry(TypeKind.UNSIGNED_TIME, 18),
      Map.entry(TypeKind.UNSIGNED_DATE, 19),
      Map.entry(TypeKind.UNSIGNED_TIMESTAMP, 20));

  private static final Comparator<Row> KEY_ORDER = Stream.of(
          "TENANT_ID", "TABLE_SCHEM", "TABLE_NAME", "COLUMN_NAME", "COLUMN_FAMILY")
      .map(column -> Comparator.comparing((Row row) -> row.text(column)))
      .reduce(Comparator::thenComparing)
      .orElseThrow();

  private PhoenixCatalog() {}

  static Stream<Row> catalog(Listing listing) {
    return listing.withTenants().flatMap(PhoenixCatalog::objects).sorted(KEY_ORDER);
  }

  private static Stream<Row> objects(Listing listing) {
    List<Row> rows = new ArrayList<>();
    listing.tablesAndViews().forEach(entry -> {
      rows.add(header(entry, listing));
      rows.addAll(ownColumns(entry));
      if (entry.object() instanceof TableView view
          && entry.relation() instanceof Relation.Stored stored) {
        rows.add(link(Descriptions.about(entry), stored.table().name(), LINK_TO_TABLE));
        if (stored.via().size() > 1) {
          rows.add(link(Descriptions.about(entry), view.parent(), LINK_TO_PARENT));
        }
      }
    });
    Stream.concat(listing.indexes(), listing.indexesByOwnName())
        .distinct()
        .forEach(on -> addIndex(on, listing, rows));
    return rows.stream();
  }

  private static Row header(Entry entry, Listing listing) {
    Row row = Descriptions.tableWithRetention(entry, listing)
        .set(
            "TABLE_TYPE",
            entry.type() == TableType.TABLE ? "u" : entry.type() == TableType.CDC ? "c" : "v")
        .set("COLUMN_COUNT", entry.relation().columns().size());
    if (entry.type() == TableType.VIEW) {
      row.set("VIEW_TYPE", Descriptions.isWritable(entry) ? 3 : 2);
    }
    if (entry.relation() instanceof Relation.Stored stored) {
      TableSchema table = stored.table();
      String family = table.options().defaultFamily();
      row.setText("PK_NAME", entry.type() == TableType.TABLE ? table.keyName() : "")
          .setText(
              "DEFAULT_COLUMN_FAMILY",
              family.equals(TableOptions.DEFAULT.defaultFamily()) ? "" : family)
          .set("DISABLE_WAL", false)
          .set("STORE_NULLS", false)
          .set("APPEND_ONLY_SCHEMA", false)
          .set("LAST_DDL_TIMESTAMP", table.timestamp())
          .set("TABLE_SEQ_NUM", table.version() - 1);
    }
    return entry.object() == null
        ? row
        : row.set("TABLE_SEQ_NUM", entry.object().version() - 1);
  }

  /** As in Phoenix, a view of one table has rows only for the columns that it adds. */
  private static List<Row> ownColumns(Entry entry) {
    return Descriptions.columns(entry)
        .filter(described -> !(entry.object() instanceof TableView view)
            || view.columns().contains(described.column()))
        .map(described -> column(described.column(), described.row()))
        .toList();
  }

  private static Row column(Column column, Row row) {
    DataType type = column.type().isArray() ? column.type().elementType() : column.type();
    int code = TYPE_CODES.getOrDefault(type.kind(), type.kind().jdbcType());
    boolean scaled = type.kind() == TypeKind.DECIMAL && type.precision() > 0;
    return row.set("DATA_TYPE", column.type().isArray() ? ARRAY_CODES + code : code)
        .set("TYPE_NAME", column.type().name())
        .setPositive("COLUMN_SIZE", type.precision())
        .set("DECIMAL_DIGITS", scaled ? type.scale() : null)
        .set("SORT_ORDER", row.text("ASC_OR_DESC").equals("D") ? 1 : 2)
        .set("IS_ROW_TIMESTAMP", RowTimestamps.marks(column));
  }

  private static void addIndex(IndexOn on, Listing listing, List<Row> rows) {
    Index index = on.index();
    Entry entry = new Entry(TableType.INDEX, IndexColumns.relation(on), index);
    String table = on.owner().name().name();
    String state = switch (index.state()) {
      case BUILDING -> "b";
      case ACTIVE -> "a";
      case UNUSABLE -> "i";
      case DISABLED -> "x";
    };
    int type = switch (index.type()) {
      case GLOBAL -> 1;
      case LOCAL -> 2;
      case UNCOVERED -> 3;
    };
    rows.add(header(entry, listing)
        .set("TABLE_TYPE", "i")
        .set("DATA_TABLE_NAME", table)
        .set("INDEX_STATE", state)
        .set("INDEX_TYPE", type)
        .set("INDEX_DISABLE_TIMESTAMP", 0)
        .setText("INDEX_WHERE", IndexColumns.filter(on)));
    ownColumns(entry).forEach(row -> rows.add(row.set("DATA_TABLE_NAME", table)));
    Row owner =
        Row.of(on.owner().name()).setText("TENANT_ID", index.tenant()).set("TABLE_TYPE", "i");
    rows.add(link(owner, new TableName("", index.name().name()), LINK_TO_INDEX));
  }

  private static Row link(Row from, TableName to, int type) {
    return from.set("COLUMN_FAMILY", to.toString()).set("LINK_TYPE", type);
  }

  static Stream<Row> sequences(Listing listing) {
    return listing.withTenants().flatMap(Listing::sequences).map(sequence -> {
      SequenceOptions options = sequence.options();
      return new Row()
          .setText("TENANT_ID", sequence.tenant())
          .setText("SEQUENCE_SCHEMA", sequence.name().schema())
          .set("SEQUENCE_NAME", sequence.name().name())
          .set("START_WITH", options.start())
          .set("CURRENT_VALUE", sequence.next())
          .set("LIMIT_REACHED_FLAG", sequence.next() == null)
          .set("INCREMENT_BY", options.increment())
          .set("CACHE_SIZE", options.cache())
          .set("MIN_VALUE", options.min())
          .set("MAX_VALUE", options.max())
          .set("CYCLE_FLAG", options.cycle());
    });
  }
}
