package io.bennu.api.catalog;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Works out the columns and the key that DDL declares, or refuses them. */
public final class SchemaRules {
  public static final int MAX_COLUMNS = 10_000;

  /** Also of an index, with the columns of its table's key. */
  public static final int MAX_KEY_COLUMNS = 1_000;

  /** Large, so that a bulk load seldom waits for the disk to get its numbers. */
  private static final long IDENTITY_CACHE = 10_000;

  private static final SequenceOptions ROW_IDS =
      new SequenceOptions(1, 1, 1, Long.MAX_VALUE, false, 1 << 20);

  private SchemaRules() {}

  /** The table without its constraints. Identity columns take the ids after the table's. */
  public static TableSchema create(Ddl.CreateTable ddl, long tableId, long timestamp) {
    TableSchema schema = create(ddl, new AtomicLong(tableId)::getAndIncrement);
    return new SchemaBuilder(schema).timestamp(timestamp).build();
  }

  /** The table without its constraints. It and its identity columns each take an id. */
  public static TableSchema create(Ddl.CreateTable ddl, LongSupplier ids) {
    SchemaBuilder schema =
        new SchemaBuilder(ids.getAsLong(), ddl.table(), ddl.options(), ddl.keyName());
    Set<String> keyNames = keyNames(ddl);
    Map<String, Column> keyColumns = new HashMap<>();
    for (Ddl.ColumnDefinition definition : ddl.columns()) {
      String name = definition.name().name();
      boolean inKey = keyNames.contains(name);
      if (inKey && !definition.name().family().isEmpty()) {
        throw SqlError.INVALID_SQL.with(
            "Column %s of %s has the name of a key column, and those have no family."
                .formatted(definition.name(), ddl.table()));
      }
      String family = inKey ? "" : family(definition.name(), ddl.options());
      if (schema.has(family, name)) {
        throw columnExists(ddl.table(), definition.name());
      }
      Column column = column(ddl.table(), schema.nextColumnId(), family, definition);
      if (inKey) {
        column = column.withNullable(column.nullable() && mayBeNullInKey(ddl, column));
      }
      if (definition.identity() != null) {
        column = identity(ddl.table(), column, definition.identity(), ids.getAsLong());
      }
      schema.put(column);
      keyColumns.put(name, column);
    }
    for (Ddl.KeyDefinition part : ddl.key()) {
      Column column = keyColumns.get(part.column());
      if (column == null) {
        throw unknownColumn(ddl.table(), part.column() + ", which its primary key names");
      }
      schema.addKeyPart(
          part.rowTimestamp() ? RowTimestamps.declare(ddl, column, part.zone()) : column,
          part.descending());
    }
    if (ddl.key().isEmpty()) {
      Generator rowIds = new Generator.Identity(ids.getAsLong(), ROW_IDS, true);
      schema.addKeyPart(
          new Column(schema.nextColumnId(), "", "$ROW", DataType.BIGINT, false, null, true, rowIds),
          false);
    }
    return schema.build();
  }

  private static Set<String> keyNames(Ddl.CreateTable ddl) {
    if (ddl.columns().isEmpty()) {
      throw SqlError.INVALID_SQL.with("Table " + ddl.table() + " needs at least one column.");
    }
    if (ddl.options().multiTenant() && ddl.key().size() < 2) {
      throw SqlError.INVALID_SQL.with(
          "The MULTI_TENANT table %s needs a primary key of two or more columns, the first for the tenant."
              .formatted(ddl.table()));
    }
    if (ddl.key().isEmpty() && !ddl.splitPoints().isEmpty()) {
      throw SqlError.INVALID_SQL.with(
          "SPLIT ON needs a PRIMARY KEY, which " + ddl.table() + " lacks.");
    }
    Set<String> names = new HashSet<>();
    for (Ddl.KeyDefinition part : ddl.key()) {
      if (!names.add(part.column())) {
        throw SqlError.INVALID_SQL.with(
            "The primary key of %s names %s twice.".formatted(ddl.table(), part.column()));
      }
    }
    return names;
  }

  /** Only a variable-length part of a composite key may be NULL, and never the tenant. */
  private static boolean mayBeNullInKey(Ddl.CreateTable ddl, Column column) {
    boolean isTenant =
        ddl.options().multiTenant() && ddl.key().get(0).column().equals(column.name());
    return switch (column.type().kind()) {
      case VARCHAR, VARBINARY, VARBINARY_ENCODED, DECIMAL -> ddl.key().size() > 1 && !isTenant;
      default -> false;
    };
  }

  /** The family of a new column outside the key. */
  public static String family(Ddl.ColumnName column, TableOptions options) {
    return column.family().isEmpty() ? options.defaultFamily() : column.family();
  }

  /** The column as it is declared, but for its identity. */
  public static Column column(
      TableName table, int id, String family, Ddl.ColumnDefinition definition) {
    String name = definition.name().name();
    Generator generator =
        definition.defaultSql() == null ? null : new Generator.Expression(definition.defaultSql());
    Column column = new Column(id, family, name, definition.type(), !definition.notNull(), null);
    Object value =
        definition.defaultValue() == null ? null : column.assign(table, definition.defaultValue());
    return new Column(id, family, name, column.type(), column.nullable(), value, false, generator);
  }

  /** Counts from 1, or down from -1, to the end of the column's type, unless told otherwise. */
  private static Column identity(
      TableName table, Column column, Ddl.IdentityDefinition identity, long sequenceId) {
    DataType type = column.type();
    boolean whole = type.category() == TypeKind.Category.INTEGER
        || (type.kind() == TypeKind.DECIMAL && type.scale() == 0);
    if (!whole || column.defaultValue() != null || column.generator() != null) {
      throw SqlError.INVALID_SQL.with(
          "The identity column %s.%s must have an integer type, and no DEFAULT."
              .formatted(table, column.name()));
    }
    SequenceDefinition given = identity.sequence();
    boolean up = requireNonNullElse(given.increment(), 1L) > 0;
    long start = requireNonNullElse(given.start(), up ? 1L : -1L);
    SequenceOptions options = new SequenceDefinition(
            given.start(),
            given.increment(),
            requireNonNullElse(given.min(), up ? Math.min(1, start) : type.minLong()),
            requireNonNullElse(given.max(), up ? type.maxLong() : Math.max(-1, start)),
            given.cycle(),
            given.cache())
        .resolve(IDENTITY_CACHE);
    return column
        .withNullable(false)
        .withGenerator(new Generator.Identity(sequenceId, options, identity.always()));
  }

  public static BennuException unknownTable(TableName table) {
    return SqlError.UNKNOWN_TABLE.with(
        "Table " + table + " does not exist. Check its name, or create it with CREATE TABLE.");
  }

  public static BennuException unknownColumn(TableName table, String column) {
    return SqlError.UNKNOWN_COLUMN.with("Table " + table + " has no column " + column + ".");
  }

  public static BennuException columnExists(TableName table, Ddl.ColumnName column) {
    return SqlError.COLUMN_EXISTS.with(
        "Table %s already has a column %s. Choose another name.".formatted(table, column));
  }

  /** For an id that was dropped, that never was, or that is another tenant's. */
  public static BennuException staleObject() {
    return SqlError.STALE_SCHEMA.with(
        "Something that the statement uses was altered or dropped after it was planned. Run it again.");
  }
}
