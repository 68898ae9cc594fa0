package io.bennu.jdbc;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.jdbc.session.Rows;
import io.bennu.jdbc.session.Session;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the tables that a connection sees, which under CurrentSCN is as of that time. */
final class BennuDatabaseMetaData extends BaseDatabaseMetaData {
  private static final String TABLE = "TABLE";
  private static final int MAX_BYTES_PER_CHARACTER = 4;

  private final BennuConnection connection;
  private final Session session;
  private final ConnectionSettings settings;

  BennuDatabaseMetaData(BennuConnection connection, Session session, ConnectionSettings settings) {
    this.connection = connection;
    this.session = session;
    this.settings = settings;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  /** Without properties, which may hold a password. */
  @Override
  public String getURL() {
    return ConnectionSettings.PREFIX + settings.address();
  }

  @Override
  public String getUserName() {
    return settings.user();
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return connection.isReadOnly();
  }

  @Override
  public boolean usesLocalFiles() {
    return settings.address().startsWith("file:");
  }

  @Override
  ResultSet result(MetadataShape columns, Stream<MetadataRow> rows) throws SQLException {
    connection.checkOpen();
    ResultShape shape = columns.shape();
    return Errors.guard(() -> new BennuResultSet(
        connection,
        null,
        Rows.of(session, shape, rows.map(row -> row.values(shape)).toList()),
        0));
  }

  /** No table is in a catalog. */
  private Stream<TableSchema> tables(
      @Nullable String catalog, Predicate<String> schema, Predicate<String> name)
      throws SQLException {
    connection.checkOpen();
    if (catalog != null && !catalog.isEmpty()) {
      return Stream.empty();
    }
    return Errors.guard(session::tables).stream()
        .filter(table ->
            schema.test(table.name().schema()) && name.test(table.name().name()));
  }

  private static Predicate<String> exactly(@Nullable String name) {
    return other -> name == null || name.equals(other);
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      String @Nullable [] types)
      throws SQLException {
    boolean wanted = types == null || Arrays.stream(types).anyMatch(TABLE::equalsIgnoreCase);
    return result(
        MetadataShape.TABLES,
        tables(catalog, NamePattern.of(schemaPattern), NamePattern.of(tablePattern))
            .filter(table -> wanted)
            .map(table -> {
              int buckets = table.options().saltBuckets();
              return MetadataRow.of(table.name())
                  .set("TABLE_TYPE", TABLE)
                  .set("SALT_BUCKETS", buckets == 0 ? null : buckets);
            }));
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schemaPattern,
      @Nullable String tablePattern,
      @Nullable String columnPattern)
      throws SQLException {
    Predicate<String> wanted = NamePattern.of(columnPattern);
    return result(
        MetadataShape.COLUMNS,
        tables(catalog, NamePattern.of(schemaPattern), NamePattern.of(tablePattern))
            .flatMap(table -> IntStream.range(0, table.columns().size())
                .filter(index -> wanted.test(table.columns().get(index).name()))
                .mapToObj(index -> column(table, index))));
  }

  private static MetadataRow column(TableSchema table, int index) {
    Column column = table.columns().get(index);
    long octets = Math.min(
        DataType.MAX_VALUE_BYTES,
        (long) MAX_BYTES_PER_CHARACTER * TypeInfo.precision(column.type()));
    return MetadataRow.of(table.name())
        .type(column)
        .set("NULLABLE", column.nullable() ? columnNullable : columnNoNulls)
        .set("COLUMN_DEF", literal(column.defaultValue()))
        .set("CHAR_OCTET_LENGTH", TypeInfo.isText(column.type()) ? octets : null)
        .set("ORDINAL_POSITION", index + 1)
        .set("IS_NULLABLE", column.nullable() ? "YES" : "NO")
        .set("IS_AUTOINCREMENT", "NO")
        .set("IS_GENERATEDCOLUMN", "NO")
        .set("COLUMN_FAMILY", column.isKey() ? null : column.family())
        .set("KEY_SEQ", column.isKey() ? table.keyIndex(column) + 1 : null);
  }

  /** Unlike {@link Values#toSql}, it is never cut short. */
  private static @Nullable String literal(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    String text = Values.toText(value);
    return value instanceof Number || value instanceof Boolean
        ? text
        : (value instanceof byte[] ? "X'" : "'") + text.replace("'", "''") + "'";
  }

  @Override
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String name)
      throws SQLException {
    return result(
        MetadataShape.PRIMARY_KEYS,
        tables(catalog, exactly(schema), exactly(name))
            .flatMap(table -> table.key().stream()
                .sorted(Comparator.comparing(part -> part.column().name()))
                .map(part -> MetadataRow.of(table.name())
                    .set("COLUMN_NAME", part.column().name())
                    .set("KEY_SEQ", table.keyIndex(part.column()) + 1)
                    .set("ASC_OR_DESC", part.descending() ? "D" : "A"))));
  }

  @Override
  public ResultSet getBestRowIdentifier(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String name,
      int scope,
      boolean nullable)
      throws SQLException {
    return result(
        MetadataShape.ROW_COLUMNS,
        tables(catalog, exactly(schema), exactly(name))
            .map(TableSchema::key)
            .filter(
                key -> nullable || key.stream().noneMatch(part -> part.column().nullable()))
            .flatMap(List::stream)
            .map(part -> new MetadataRow()
                .type(part.column())
                .set("SCOPE", bestRowSession)
                .set("PSEUDO_COLUMN", bestRowNotPseudo)));
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  /** A schema exists while it has a table. */
  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern)
      throws SQLException {
    return result(
        MetadataShape.SCHEMAS,
        tables(catalog, NamePattern.of(schemaPattern), name -> true)
            .map(table -> table.name().schema())
            .filter(schema -> !schema.isEmpty())
            .distinct()
            .map(schema -> new MetadataRow().set("TABLE_SCHEM", schema)));
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return result(MetadataShape.TABLE_TYPES, Stream.of(new MetadataRow().set("TABLE_TYPE", TABLE)));
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return result(
        MetadataShape.TYPE_INFO,
        Arrays.stream(TypeKind.values())
            .sorted(Comparator.comparingInt(TypeKind::jdbcType))
            .map(kind -> typeInfo(DataType.of(kind))));
  }

  private static MetadataRow typeInfo(DataType type) {
    String prefix = switch (type.category()) {
      case TEXT, TEMPORAL -> "'";
      case BINARY -> "X'";
      default -> null;
    };
    String parameters = switch (type.category()) {
      case TEXT, BINARY -> "length";
      case DECIMAL -> "precision,scale";
      default -> null;
    };
    boolean decimal = type.kind() == TypeKind.DECIMAL;
    return new MetadataRow()
        .kind(type.kind())
        .set("PRECISION", TypeInfo.precision(type))
        .set("LITERAL_PREFIX", prefix)
        .set("LITERAL_SUFFIX", prefix == null ? null : "'")
        .set("CREATE_PARAMS", parameters)
        .set("NULLABLE", typeNullable)
        .set("CASE_SENSITIVE", TypeInfo.isText(type))
        .set("SEARCHABLE", TypeInfo.isText(type) ? typeSearchable : typePredBasic)
        .set("UNSIGNED_ATTRIBUTE", type.kind().signed() != type.kind())
        .set("FIXED_PREC_SCALE", decimal)
        .set("AUTO_INCREMENT", false)
        .set("MINIMUM_SCALE", TypeInfo.scale(type))
        .set("MAXIMUM_SCALE", decimal ? DataType.MAX_DECIMAL_DIGITS : TypeInfo.scale(type));
  }
}
