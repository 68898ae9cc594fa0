package io.bennu.planner.describe;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.parser.Durations;
import io.bennu.planner.describe.Listing.Entry;
import io.bennu.planner.describe.Listing.IndexOn;
import io.bennu.planner.schema.Relation;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rows that every listing starts from. Their columns have JDBC's names, or else Phoenix's. */
public final class Descriptions {
  private Descriptions() {}

  static Row tableWithRetention(Entry entry, Listing listing) {
    Row row = table(entry, listing);
    return entry.relation() instanceof Relation.Stored stored
        ? setRetention(row, stored.table().options().retention())
        : row;
  }

  public static Row table(Entry entry, Listing listing) {
    Row row = about(entry).set("TABLE_TYPE", entry.type().toString());
    CatalogObject object = entry.object();
    if (object instanceof Index index) {
      row.set("INDEX_STATE", state(index)).set("INDEX_TYPE", type(index));
    } else if (object != null && entry.type() == Listing.TableType.VIEW) {
      row.set("VIEW_STATEMENT", new CreateText(listing).query(object))
          .set("VIEW_TYPE", isWritable(entry) ? "UPDATABLE" : "READ-ONLY");
    } else if (entry.type() == Listing.TableType.VIEW) {
      row.set("VIEW_TYPE", "MAPPED");
    }
    if (entry.relation() instanceof Relation.Stored stored) {
      TableOptions options = stored.table().options();
      row.setPositive("SALT_BUCKETS", options.saltBuckets())
          .set("IMMUTABLE_ROWS", options.immutable())
          .set("MULTI_TENANT", options.multiTenant())
          .set("TRANSACTIONAL", options.transactional())
          .set("IS_NAMESPACE_MAPPED", false);
    }
    return row;
  }

  /** A TTL is in seconds, rounded up. */
  static Row setRetention(Row row, Retention retention) {
    return row.set("HISTORY", Durations.text(retention.historyMillis()))
        .set("VERSIONS", retention.versions())
        .set("KEEP_DELETED_CELLS", retention.keepDeleted())
        .set("TTL", retention.hasTtl() ? (retention.ttlMillis() + 999) / 1000 : null);
  }

  static Row about(Entry entry) {
    CatalogObject object = entry.object();
    return Row.of(entry.name()).setText("TENANT_ID", object == null ? "" : object.tenant());
  }

  static boolean isWritable(Entry entry) {
    return entry.relation() instanceof Relation.Stored stored && stored.writable();
  }

  private static String state(Index index) {
    return switch (index.state()) {
      case BUILDING -> "BUILDING";
      case ACTIVE -> "ACTIVE";
      case UNUSABLE -> "INACTIVE";
      case DISABLED -> "DISABLE";
    };
  }

  private static String type(Index index) {
    return index.type() == Index.Type.UNCOVERED
        ? "UNCOVERED_GLOBAL"
        : index.type().name();
  }

  /** A column, and the row about it. */
  public record Described(Column column, Row row) {}

  public static Stream<Described> columns(Entry entry) {
    Relation relation = entry.relation();
    List<KeyPart> key = relation.key();
    List<Integer> keyIds = key.stream().map(part -> part.column().id()).toList();
    List<Described> rows = new ArrayList<>();
    for (Column column : relation.columns()) {
      int keyPlace = keyIds.indexOf(column.id());
      Row row = about(entry)
          .set("COLUMN_NAME", column.name())
          .setText("COLUMN_FAMILY", relation instanceof Relation.Stored ? column.family() : "")
          .set("ORDINAL_POSITION", rows.size() + 1)
          .set(
              "NULLABLE",
              column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls)
          .setYesOrNo("IS_NULLABLE", column.nullable())
          .setText("COLUMN_DEF", ColumnText.defaultSql(column))
          .setYesOrNo("IS_AUTOINCREMENT", column.generator() instanceof Generator.Identity)
          .set("IS_GENERATEDCOLUMN", "NO")
          .setPositive("KEY_SEQ", keyPlace + 1L);
      if (keyPlace >= 0 && relation instanceof Relation.Stored stored) {
        row.set("ASC_OR_DESC", direction(key.get(keyPlace).descending()))
            .setText("PK_NAME", stored.table().keyName());
      }
      rows.add(new Described(column, row));
    }
    return rows.stream();
  }

  /** One row for each declared part. */
  public static Stream<Row> indexParts(IndexOn on) {
    Index index = on.index();
    String filter = IndexColumns.filter(on);
    List<Row> rows = new ArrayList<>();
    for (IndexColumns.Part part : IndexColumns.parts(on)) {
      rows.add(Row.of(on.owner().name())
          .set("INDEX_NAME", index.name().name())
          .set("NON_UNIQUE", !index.unique())
          .set("TYPE", DatabaseMetaData.tableIndexOther)
          .set("ORDINAL_POSITION", rows.size() + 1)
          .set("COLUMN_NAME", part.name())
          .set("ASC_OR_DESC", direction(part.descending()))
          .setText("FILTER_CONDITION", filter));
    }
    return rows.stream();
  }

  private static String direction(boolean descending) {
    return descending ? "D" : "A";
  }
}
