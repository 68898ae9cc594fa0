package io.bennu.jdbc;

import io.bennu.api.access.Principal;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlLimits;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;

/** The driver's name, limits and abilities. */
abstract class BaseDriverMetaData extends BaseDialectMetaData {
  private static final int NO_LIMIT = 0;

  @Override
  public String getDatabaseProductName() {
    return "Bennu";
  }

  @Override
  public String getDatabaseProductVersion() {
    return BennuDriver.VERSION;
  }

  @Override
  public String getDriverName() {
    return "Bennu JDBC Driver";
  }

  @Override
  public String getDriverVersion() {
    return BennuDriver.VERSION;
  }

  @Override
  public int getDriverMajorVersion() {
    return BennuDriver.MAJOR_VERSION;
  }

  @Override
  public int getDriverMinorVersion() {
    return BennuDriver.MINOR_VERSION;
  }

  @Override
  public int getDatabaseMajorVersion() {
    return BennuDriver.MAJOR_VERSION;
  }

  @Override
  public int getDatabaseMinorVersion() {
    return BennuDriver.MINOR_VERSION;
  }

  @Override
  public int getJDBCMajorVersion() {
    return 4;
  }

  @Override
  public int getJDBCMinorVersion() {
    return 3;
  }

  @Override
  public int getSQLStateType() {
    return sqlStateSQL;
  }

  @Override
  public int getDefaultTransactionIsolation() {
    return Connection.TRANSACTION_READ_COMMITTED;
  }

  @Override
  public int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public int getMaxColumnsInTable() {
    return SchemaRules.MAX_COLUMNS;
  }

  @Override
  public int getMaxIndexLength() {
    return KeyCodec.MAX_KEY_BYTES;
  }

  @Override
  public long getMaxLogicalLobSize() {
    return DataType.MAX_VALUE_BYTES;
  }

  @Override
  public int getMaxBinaryLiteralLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCharLiteralLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnNameLength() {
    return SqlLimits.NAME_LENGTH.most();
  }

  @Override
  public int getMaxColumnsInGroupBy() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInIndex() {
    return SchemaRules.MAX_KEY_COLUMNS;
  }

  @Override
  public int getMaxColumnsInOrderBy() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxColumnsInSelect() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxConnections() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCursorNameLength() {
    return SqlLimits.NAME_LENGTH.most();
  }

  @Override
  public int getMaxSchemaNameLength() {
    return SqlLimits.NAME_LENGTH.most();
  }

  @Override
  public int getMaxProcedureNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxCatalogNameLength() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxRowSize() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxStatementLength() {
    return SqlLimits.LENGTH.most();
  }

  @Override
  public int getMaxStatements() {
    return NO_LIMIT;
  }

  @Override
  public int getMaxTableNameLength() {
    return SqlLimits.NAME_LENGTH.most();
  }

  @Override
  public int getMaxTablesInSelect() {
    return SqlLimits.TABLES.most();
  }

  @Override
  public int getMaxUserNameLength() {
    return Principal.MAX_NAME_LENGTH;
  }

  @Override
  public boolean supportsTransactions() {
    return true;
  }

  @Override
  public boolean supportsMultipleTransactions() {
    return true;
  }

  @Override
  public boolean supportsBatchUpdates() {
    return true;
  }

  @Override
  public boolean supportsDataManipulationTransactionsOnly() {
    return true;
  }

  @Override
  public boolean supportsOpenCursorsAcrossCommit() {
    return true;
  }

  @Override
  public boolean supportsOpenCursorsAcrossRollback() {
    return true;
  }

  @Override
  public boolean supportsOpenStatementsAcrossCommit() {
    return true;
  }

  @Override
  public boolean supportsOpenStatementsAcrossRollback() {
    return true;
  }

  @Override
  public boolean usesLocalFilePerTable() {
    return false;
  }

  @Override
  public boolean supportsMultipleResultSets() {
    return false;
  }

  @Override
  public boolean doesMaxRowSizeIncludeBlobs() {
    return false;
  }

  @Override
  public boolean supportsDataDefinitionAndDataManipulationTransactions() {
    return false;
  }

  @Override
  public boolean dataDefinitionCausesTransactionCommit() {
    return false;
  }

  @Override
  public boolean dataDefinitionIgnoredInTransactions() {
    return false;
  }

  @Override
  public boolean supportsSavepoints() {
    return true;
  }

  @Override
  public boolean supportsNamedParameters() {
    return false;
  }

  @Override
  public boolean supportsMultipleOpenResults() {
    return false;
  }

  @Override
  public boolean supportsGetGeneratedKeys() {
    return true;
  }

  @Override
  public boolean locatorsUpdateCopy() {
    return true;
  }

  @Override
  public boolean supportsStatementPooling() {
    return false;
  }

  @Override
  public boolean autoCommitFailureClosesAllResultSets() {
    return false;
  }

  @Override
  public boolean generatedKeyAlwaysReturned() {
    return true;
  }

  @Override
  public boolean ownUpdatesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean ownDeletesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean ownInsertsAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersUpdatesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersDeletesAreVisible(int type) {
    return false;
  }

  @Override
  public boolean othersInsertsAreVisible(int type) {
    return false;
  }

  @Override
  public boolean updatesAreDetected(int type) {
    return false;
  }

  @Override
  public boolean deletesAreDetected(int type) {
    return false;
  }

  @Override
  public boolean insertsAreDetected(int type) {
    return false;
  }

  @Override
  public boolean supportsTransactionIsolationLevel(int level) {
    return level == Connection.TRANSACTION_READ_COMMITTED
        || level == Connection.TRANSACTION_REPEATABLE_READ
        || level == Connection.TRANSACTION_SERIALIZABLE;
  }

  @Override
  public boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY || type == ResultSet.TYPE_SCROLL_INSENSITIVE;
  }

  @Override
  public boolean supportsResultSetConcurrency(int type, int concurrency) {
    return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public boolean supportsResultSetHoldability(int holdability) {
    return holdability == ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public RowIdLifetime getRowIdLifetime() {
    return RowIdLifetime.ROWID_UNSUPPORTED;
  }
}
