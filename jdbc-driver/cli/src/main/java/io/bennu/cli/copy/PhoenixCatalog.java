package io.bennu.cli.copy;

import io.bennu.api.catalog.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads Phoenix's system tables. */
final class PhoenixCatalog {
  private static final int LINK_TO_TABLE = 2;
  private static final int LINK_TO_PARENT_VIEW = 3;
  private static final int EXCLUDED_COLUMN = 5;
  private static final int LINK_TO_INDEXED_VIEW = 6;

  private record Key(String tenant, String fullName) {}

  private final PhoenixSource source;
  private final Map<Key, PhoenixObject> objects = new LinkedHashMap<>();
  private final List<String> schemas = new ArrayList<>();

  PhoenixCatalog(PhoenixSource source) throws SQLException {
    this.source = source;
    List<PhoenixRow> rows =
        read("SELECT * FROM SYSTEM.CATALOG WHERE TABLE_SCHEM IS NULL OR TABLE_SCHEM <> 'SYSTEM'");
    for (PhoenixRow row : rows) {
      if (row.text("TABLE_NAME").isBlank()) {
        schemas.add(row.text("TABLE_SCHEM"));
      } else if (row.has("TABLE_TYPE") && !row.has("COLUMN_NAME") && !row.has("COLUMN_FAMILY")) {
        objects.put(keyOf(row), new PhoenixObject(nameOf(row), row));
      }
    }
    Map<PhoenixObject, String> parents = new HashMap<>();
    for (PhoenixRow row : rows) {
      PhoenixObject object = objects.get(keyOf(row));
      if (object != null) {
        add(row, object, parents);
      }
    }
    for (PhoenixObject object : objects.values()) {
      object.listed.sort(Comparator.comparingLong(each -> each.row().number("ORDINAL_POSITION")));
      String parent = parents.getOrDefault(object, "");
      Optional.ofNullable(objects.get(new Key(object.tenant(), parent)))
          .filter(found -> !found.equals(object))
          .or(() -> Optional.ofNullable(objects.get(new Key("", parent))))
          .filter(found -> !object.isTable())
          .ifPresent(object::layOn);
    }
  }

  private void add(PhoenixRow row, PhoenixObject object, Map<PhoenixObject, String> parents)
      throws SQLException {
    String family = row.text("COLUMN_FAMILY");
    long link = row.number("LINK_TYPE");
    if (link == EXCLUDED_COLUMN) {
      object.excluded.add(new PhoenixColumn(family, row.text("COLUMN_NAME"), "", row));
    } else if (row.has("COLUMN_NAME") && row.has("DATA_TYPE")) {
      object.listed.add(new PhoenixColumn(family, row.text("COLUMN_NAME"), typeName(row), row));
    } else if (link == LINK_TO_PARENT_VIEW || link == LINK_TO_INDEXED_VIEW) {
      parents.put(object, family);
    } else if (link == LINK_TO_TABLE && object.isView()) {
      // With namespaces it is HBase's name.
      parents.putIfAbsent(object, family.replace(':', '.'));
    } else if (object.isIndex() && row.has("DATA_TABLE_NAME")) {
      parents.putIfAbsent(
          object, new TableName(object.name().schema(), row.text("DATA_TABLE_NAME")).toString());
    }
  }

  private String typeName(PhoenixRow column) throws SQLException {
    Object type = PhoenixSource.call(
        source.load("org.apache.phoenix.schema.types.PDataType"), "fromTypeId", (int)
            column.number("DATA_TYPE"));
    return (String) PhoenixSource.call(type, "getSqlTypeName");
  }

  private static TableName nameOf(PhoenixRow row) {
    return new TableName(row.text("TABLE_SCHEM"), row.text("TABLE_NAME"));
  }

  private static Key keyOf(PhoenixRow row) {
    return new Key(row.tenant(), nameOf(row).toString());
  }

  private List<PhoenixRow> read(String query) throws SQLException {
    return PhoenixRow.readAll(source.connections().global(), query);
  }

  Collection<PhoenixObject> objects() {
    return objects.values();
  }

  /** Those that CREATE SCHEMA made. */
  List<String> schemas() {
    return schemas;
  }

  /** As they are now, without those by which Phoenix numbers the indexes of views. */
  List<PhoenixSequence> sequences() throws SQLException {
    return read("SELECT * FROM SYSTEM.\"SEQUENCE\"").stream()
        .map(PhoenixSequence::new)
        .filter(sequence -> !sequence.isInternal())
        .toList();
  }

  List<String> functions() throws SQLException {
    return read("SELECT DISTINCT TENANT_ID, FUNCTION_NAME FROM SYSTEM.\"FUNCTION\"").stream()
        .map(row -> PhoenixObject.label(new TableName("", row.text("FUNCTION_NAME")), row.tenant()))
        .toList();
  }
}
