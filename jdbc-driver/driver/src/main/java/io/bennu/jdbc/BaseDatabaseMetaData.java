package io.bennu.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;

/** Empty results, with the columns that JDBC specifies, for what Bennu has none of. */
abstract class BaseDatabaseMetaData extends BaseDriverMetaData {
  abstract ResultSet empty(MetadataShape columns) throws SQLException;

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return empty(MetadataShape.CATALOGS);
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String name) throws SQLException {
    return empty(MetadataShape.PROCEDURES);
  }

  @Override
  public ResultSet getProcedureColumns(String catalog, String schema, String name, String column)
      throws SQLException {
    return empty(MetadataShape.PROCEDURE_COLUMNS);
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    return empty(MetadataShape.ROW_COLUMNS);
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return empty(MetadataShape.FOREIGN_KEYS);
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return empty(MetadataShape.FOREIGN_KEYS);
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
    return empty(MetadataShape.FOREIGN_KEYS);
  }

  @Override
  public ResultSet getUDTs(String catalog, String schema, String name, int[] types)
      throws SQLException {
    return empty(MetadataShape.USER_TYPES);
  }

  @Override
  public ResultSet getSuperTypes(String catalog, String schema, String name) throws SQLException {
    return empty(MetadataShape.SUPER_TYPES);
  }

  @Override
  public ResultSet getAttributes(String catalog, String schema, String name, String attribute)
      throws SQLException {
    return empty(MetadataShape.ATTRIBUTES);
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    return empty(MetadataShape.PSEUDO_COLUMNS);
  }
}
