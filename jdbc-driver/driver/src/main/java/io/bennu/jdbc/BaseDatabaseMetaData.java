package io.bennu.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Stream;

/** Empty results, with the columns that JDBC specifies, for what Bennu has none of. */
abstract class BaseDatabaseMetaData extends BaseDriverMetaData {
  abstract ResultSet result(MetadataShape columns, Stream<MetadataRow> rows) throws SQLException;

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return result(MetadataShape.CATALOGS, Stream.empty());
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String name) throws SQLException {
    return result(MetadataShape.PROCEDURES, Stream.empty());
  }

  @Override
  public ResultSet getProcedureColumns(String catalog, String schema, String name, String column)
      throws SQLException {
    return result(MetadataShape.PROCEDURE_COLUMNS, Stream.empty());
  }

  @Override
  public ResultSet getFunctions(String catalog, String schema, String name) throws SQLException {
    return result(MetadataShape.FUNCTIONS, Stream.empty());
  }

  @Override
  public ResultSet getFunctionColumns(String catalog, String schema, String name, String column)
      throws SQLException {
    return result(MetadataShape.FUNCTION_COLUMNS, Stream.empty());
  }

  @Override
  public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column)
      throws SQLException {
    return result(MetadataShape.COLUMN_PRIVILEGES, Stream.empty());
  }

  @Override
  public ResultSet getTablePrivileges(String catalog, String schema, String table)
      throws SQLException {
    return result(MetadataShape.TABLE_PRIVILEGES, Stream.empty());
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    return result(MetadataShape.ROW_COLUMNS, Stream.empty());
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return result(MetadataShape.FOREIGN_KEYS, Stream.empty());
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return result(MetadataShape.FOREIGN_KEYS, Stream.empty());
  }

  @Override
  public ResultSet getCrossReference(
      String parentCatalog,
      String parentSchema,
      String parentTable,
      String catalog,
      String schema,
      String table)
      throws SQLException {
    return result(MetadataShape.FOREIGN_KEYS, Stream.empty());
  }

  @Override
  public ResultSet getIndexInfo(
      String catalog, String schema, String table, boolean unique, boolean approximate)
      throws SQLException {
    return result(MetadataShape.INDEXES, Stream.empty());
  }

  @Override
  public ResultSet getUDTs(String catalog, String schema, String name, int[] types)
      throws SQLException {
    return result(MetadataShape.USER_TYPES, Stream.empty());
  }

  @Override
  public ResultSet getSuperTypes(String catalog, String schema, String name) throws SQLException {
    return result(MetadataShape.SUPER_TYPES, Stream.empty());
  }

  @Override
  public ResultSet getSuperTables(String catalog, String schema, String table) throws SQLException {
    return result(MetadataShape.SUPER_TABLES, Stream.empty());
  }

  @Override
  public ResultSet getAttributes(String catalog, String schema, String name, String attribute)
      throws SQLException {
    return result(MetadataShape.ATTRIBUTES, Stream.empty());
  }

  @Override
  public ResultSet getClientInfoProperties() throws SQLException {
    return result(MetadataShape.CLIENT_INFO, Stream.empty());
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    return result(MetadataShape.PSEUDO_COLUMNS, Stream.empty());
  }
}
