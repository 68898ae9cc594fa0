package io.bennu.api.catalog;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Works out the schema that a DDL statement leads to, or refuses the statement. */
public final class SchemaRules {
  public static final int MAX_COLUMNS = 10_000;

  private final TableName table;
  private final TableOptions options;
  private final List<Column> columns = new ArrayList<>();
  private final Set<String> families = new LinkedHashSet<>();
  private final Set<String> keyNames = new HashSet<>();
  private final Set<Ddl.ColumnName> taken = new HashSet<>();
  private int nextColumnId;

  private SchemaRules(TableName table, TableOptions options) {
    this.table = table;
    this.options = options;
  }

  private SchemaRules(TableSchema schema) {
    this(schema.name(), schema.options());
    schema.columns().forEach(this::keep);
    schema.key().forEach(part -> keyNames.add(part.column().name()));
    families.addAll(schema.families());
    nextColumnId = schema.nextColumnId();
  }

  public static TableSchema create(Ddl.CreateTable ddl, long tableId, long timestamp) {
    SchemaRules rules = new SchemaRules(ddl.table(), ddl.options());
    if (ddl.key().isEmpty()) {
      throw SqlError.INVALID_SQL.with("Table " + ddl.table() + " has no key. Add a PRIMARY KEY.");
    }
    for (Ddl.KeyDefinition part : ddl.key()) {
      if (!rules.keyNames.add(part.column())) {
        throw SqlError.INVALID_SQL.with(
            "The primary key of %s names %s twice.".formatted(ddl.table(), part.column()));
      }
    }
    for (Ddl.ColumnDefinition definition : ddl.columns()) {
      rules.add(definition, false);
    }
    List<KeyPart> key = ddl.key().stream()
        .map(part -> new KeyPart(rules.keyColumn(part.column()), part.descending()))
        .toList();
    if (rules.families.isEmpty()) {
      rules.families.add(ddl.options().defaultFamily());
    }
    return rules.build(tableId, 1, timestamp, key);
  }

  /** Returns the same schema if nothing changes. */
  public static TableSchema addColumns(TableSchema schema, Ddl.AddColumns ddl, long timestamp) {
    SchemaRules rules = new SchemaRules(schema);
    for (Ddl.ColumnDefinition definition : ddl.columns()) {
      if (definition.notNull() && definition.defaultValue() == null) {
        throw SqlError.INVALID_SQL.with(
            "Column %s would be NULL in the rows that %s has. Give it a DEFAULT, or leave out NOT NULL."
                .formatted(definition.name(), schema.name()));
      }
      rules.add(definition, ddl.ifNotExists());
    }
    return rules.nextVersion(schema, timestamp);
  }

  /** Returns the same schema if nothing changes. */
  public static TableSchema dropColumns(TableSchema schema, Ddl.DropColumns ddl, long timestamp) {
    SchemaRules rules = new SchemaRules(schema);
    for (Ddl.ColumnName name : ddl.columns()) {
      Column column = schema.findColumn(name.family(), name.name()).orElse(null);
      if (column == null && !ddl.ifExists()) {
        throw unknownColumn(schema.name(), name.toString());
      }
      if (column != null && column.isKey()) {
        throw SqlError.INVALID_SQL.with(
            "Column %s is part of the primary key of %s, and cannot be dropped."
                .formatted(name, schema.name()));
      }
      rules.columns.remove(column);
    }
    return rules.nextVersion(schema, timestamp);
  }

  public static BennuException unknownTable(TableName table) {
    return SqlError.UNKNOWN_TABLE.with(
        "Table " + table + " does not exist. Check its name, or create it with CREATE TABLE.");
  }

  public static BennuException unknownColumn(TableName table, String column) {
    return SqlError.UNKNOWN_COLUMN.with("Table " + table + " has no column " + column + ".");
  }

  private void add(Ddl.ColumnDefinition definition, boolean skipExisting) {
    String name = definition.name().name();
    boolean inKey = keyNames.contains(name);
    String family = definition.name().family();
    if (inKey && !family.isEmpty()) {
      throw SqlError.INVALID_SQL.with(
          "Column %s of %s has the name of a key column, and those have no family."
              .formatted(definition.name(), table));
    }
    if (!inKey && family.isEmpty()) {
      family = options.defaultFamily();
    }
    if (taken.contains(new Ddl.ColumnName(family, name))) {
      if (skipExisting) {
        return;
      }
      throw SqlError.COLUMN_EXISTS.with("Table %s already has a column %s. Choose another name."
          .formatted(table, definition.name()));
    }
    if (columns.size() == MAX_COLUMNS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "Table " + table + " would have more than " + MAX_COLUMNS + " columns.");
    }
    DataType type = definition.type();
    boolean nullable =
        !definition.notNull() && (!inKey || (keyNames.size() > 1 && hasVariableLength(type)));
    Column column = new Column(nextColumnId++, family, name, type, nullable, null);
    if (definition.defaultValue() != null) {
      column = new Column(
          column.id(),
          family,
          name,
          type,
          nullable,
          column.assign(table, definition.defaultValue()));
    }
    keep(column);
    if (!inKey) {
      families.add(family);
    }
  }

  /** Only such parts of a composite key may be NULL. */
  private static boolean hasVariableLength(DataType type) {
    return switch (type.kind()) {
      case VARCHAR, VARBINARY, VARBINARY_ENCODED, DECIMAL -> true;
      default -> false;
    };
  }

  private void keep(Column column) {
    columns.add(column);
    taken.add(new Ddl.ColumnName(column.family(), column.name()));
  }

  private Column keyColumn(String name) {
    return columns.stream()
        .filter(column -> column.isKey() && column.name().equals(name))
        .findFirst()
        .orElseThrow(() -> unknownColumn(table, name + ", which its primary key names"));
  }

  private TableSchema nextVersion(TableSchema schema, long timestamp) {
    if (columns.equals(schema.columns())) {
      return schema;
    }
    return build(
        schema.id(), schema.version() + 1, Math.max(timestamp, schema.timestamp()), schema.key());
  }

  private TableSchema build(long id, int version, long timestamp, List<KeyPart> key) {
    return new TableSchema(
        id,
        version,
        timestamp,
        table,
        List.copyOf(columns),
        key,
        List.copyOf(families),
        options,
        nextColumnId);
  }
}
