package io.bennu.jdbc;

import io.bennu.api.admin.AccountReply;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.catalog.NamePattern;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.jdbc.session.Rows;
import io.bennu.jdbc.session.Session;
import io.bennu.planner.describe.PrivilegeRows;
import io.bennu.planner.describe.Row;
import io.bennu.planner.describe.Shape;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes what a connection sees. Under CurrentSCN, its tables are those of that time. */
final class BennuDatabaseMetaData extends BaseDatabaseMetaData {
  private final BennuConnection connection;
  private final Backend session;
  private final ConnectionSettings settings;

  BennuDatabaseMetaData(BennuConnection connection, Backend session, ConnectionSettings settings) {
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

  /** As the database spells it. One without users has no spelling, so it is as it was given. */
  @Override
  public String getUserName() throws SQLException {
    String user = identity().user();
    return user.isEmpty() ? settings.user() : user;
  }

  /** A user may see a table that they may only write. */
  @Override
  public boolean allTablesAreSelectable() throws SQLException {
    return identity().admin();
  }

  private AccountReply.Identity identity() throws SQLException {
    connection.checkOpen();
    return connection.call(() -> {
      synchronized (session) {
        return (AccountReply.Identity)
            ((Session) session).catalog().administer(new AccountRequest.WhoAmI());
      }
    });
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
  ResultSet empty(MetadataShape columns) throws SQLException {
    return result(columns, catalog -> Stream.empty());
  }

  private ResultSet result(MetadataShape columns, Function<MetadataRows, Stream<Row>> content)
      throws SQLException {
    connection.checkOpen();
    Shape shape = columns.shape();
    return connection.call(() -> {
      synchronized (session) {
        // RemoteMetaData sends the listings of any other backend to its server.

        Stream<Row> rows = content.apply(new MetadataRows(((Session) session).catalog()));
        return new ForwardResultSet(
            connection,
            Rows.of(
                session, new ResultShape(shape.columns()), shape.values(rows).toList()));
      }
    });
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      String @Nullable [] types)
      throws SQLException {
    return result(
        MetadataShape.TABLES,
        rows -> rows.tables(MetadataSearch.like(catalog, schema, table), types));
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    return result(
        MetadataShape.COLUMNS,
        rows -> rows.columns(MetadataSearch.like(catalog, schema, table), NamePattern.of(column)));
  }

  @Override
  public ResultSet getTablePrivileges(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return result(
        MetadataShape.TABLE_PRIVILEGES,
        rows -> new PrivilegeRows(
                rows.catalog(), MetadataSearch.like(catalog, schema, table).names())
            .ofTables());
  }

  @Override
  public ResultSet getColumnPrivileges(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    return result(
        MetadataShape.COLUMN_PRIVILEGES,
        rows -> new PrivilegeRows(
                rows.catalog(), MetadataSearch.exactly(catalog, schema, table).names())
            .ofColumns(NamePattern.of(column)));
  }

  @Override
  public ResultSet getPrimaryKeys(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return result(
        MetadataShape.PRIMARY_KEYS,
        rows -> rows.primaryKeys(MetadataSearch.exactly(catalog, schema, table)));
  }

  @Override
  public ResultSet getBestRowIdentifier(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      int scope,
      boolean nullable)
      throws SQLException {
    return result(
        MetadataShape.ROW_COLUMNS,
        rows -> rows.rowIdentifier(MetadataSearch.exactly(catalog, schema, table), nullable));
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      boolean unique,
      boolean approximate)
      throws SQLException {
    return result(
        MetadataShape.INDEXES,
        rows -> rows.indexes(MetadataSearch.exactly(catalog, schema, table), unique));
  }

  @Override
  public ResultSet getSuperTables(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    return result(
        MetadataShape.SUPER_TABLES,
        rows -> rows.parents(MetadataSearch.like(catalog, schema, table)));
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schema, @Nullable String function)
      throws SQLException {
    return result(
        MetadataShape.FUNCTIONS,
        rows -> rows.functions(MetadataSearch.like(catalog, schema, function)));
  }

  @Override
  public ResultSet getFunctionColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String function,
      @Nullable String column)
      throws SQLException {
    return result(
        MetadataShape.FUNCTION_COLUMNS,
        rows -> rows.functionColumns(
            MetadataSearch.like(catalog, schema, function), NamePattern.of(column)));
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schema)
      throws SQLException {
    return result(
        MetadataShape.SCHEMAS, rows -> rows.schemas(MetadataSearch.like(catalog, schema, null)));
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return result(MetadataShape.TABLE_TYPES, rows -> MetadataRows.tableTypes());
  }

  @Override
  public ResultSet getClientInfoProperties() throws SQLException {
    return result(MetadataShape.CLIENT_INFO, rows -> MetadataRows.clientInfo());
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return result(MetadataShape.TYPE_INFO, rows -> MetadataTypes.all());
  }
}
