package io.bennu.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Statement;
import java.sql.Struct;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of a connection that are fixed, refused, or variants of others. */
abstract class BaseConnection extends BaseWrapper implements Connection {
  private static final String PROCEDURES = "stored procedures";

  final Properties clientInfo = new Properties();

  /** Null if there are none. */
  @Nullable
  SQLWarning warnings;

  abstract void checkOpen() throws SQLException;

  /** Tells the database the client info ApplicationName, which is empty if there is none. */
  abstract void setApplication(String name) throws SQLException;

  /** Whether results of this kind scroll. */
  private static boolean scrolls(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY && type != ResultSet.TYPE_SCROLL_INSENSITIVE) {
      throw Errors.unsupported(
          "result sets that are not TYPE_FORWARD_ONLY or TYPE_SCROLL_INSENSITIVE");
    } else if (concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw Errors.unsupported("updatable result sets. Use CONCUR_READ_ONLY, and UPDATE or UPSERT");
    }
    return type == ResultSet.TYPE_SCROLL_INSENSITIVE;
  }

  private static void checkHoldability(int holdability) throws SQLException {
    if (holdability != ResultSet.HOLD_CURSORS_OVER_COMMIT) {
      throw Errors.unsupported("closing result sets at commit");
    }
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    Statement statement = createStatement();
    statement.unwrap(BaseStatement.class).scrollable = scrolls(type, concurrency);
    return statement;
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    checkHoldability(holdability);
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    PreparedStatement statement = prepareStatement(sql);
    statement.unwrap(BaseStatement.class).scrollable = scrolls(type, concurrency);
    return statement;
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkHoldability(holdability);
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    throw Errors.unsupported(PROCEDURES);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    throw Errors.unsupported(PROCEDURES);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    throw Errors.unsupported(PROCEDURES);
  }

  @Override
  public Blob createBlob() throws SQLException {
    checkOpen();
    return new BennuBlob(new byte[0]);
  }

  @Override
  public Clob createClob() throws SQLException {
    return createNClob();
  }

  @Override
  public NClob createNClob() throws SQLException {
    checkOpen();
    return new BennuClob("");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw Errors.unsupported("XML values");
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    checkOpen();
    Errors.required(typeName, "The type's name");
    Errors.required(elements, "The array");
    return Errors.guard(() -> BennuArray.of((BennuConnection) this, typeName, elements));
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    throw Errors.unsupported("structured types");
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    checkOpen();
    return sql;
  }

  @Override
  public @Nullable String getCatalog() throws SQLException {
    checkOpen();
    return null;
  }

  /** JDBC asks a driver without catalogs to ignore this. */
  @Override
  public void setCatalog(String catalog) throws SQLException {
    checkOpen();
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    checkOpen();
    checkHoldability(holdability);
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    checkOpen();
    return new HashMap<>();
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
    checkOpen();
    JavaValues.refuseTypeMap(types);
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    checkOpen();
    return clientInfo.getProperty(Errors.required(name, "The name"));
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    checkOpen();
    return (Properties) clientInfo.clone();
  }

  @Override
  public void setClientInfo(@Nullable String name, @Nullable String value)
      throws SQLClientInfoException {
    checkClientInfo(name);
    if (ConnectionSettings.APPLICATION.equals(name)
        && !Objects.equals(value, clientInfo.getProperty(name))) {
      sendApplication(value);
    }
    if (value == null) {
      clientInfo.remove(name);
    } else {
      clientInfo.setProperty(name, value);
      warnIfUnknown(name);
    }
  }

  @Override
  public void setClientInfo(@Nullable Properties properties) throws SQLClientInfoException {
    checkClientInfo(properties);
    Properties given = requireNonNull(properties);
    setClientInfo(
        ConnectionSettings.APPLICATION, given.getProperty(ConnectionSettings.APPLICATION));
    clientInfo.keySet().retainAll(Set.of(ConnectionSettings.APPLICATION));
    for (String name : given.stringPropertyNames()) {
      setClientInfo(name, given.getProperty(name));
    }
  }

  private void sendApplication(@Nullable String name) throws SQLClientInfoException {
    try {
      setApplication(name == null ? "" : name);
    } catch (SQLException e) {
      throw clientInfoFailure(e);
    }
  }

  private static SQLClientInfoException clientInfoFailure(SQLException cause) {
    return new SQLClientInfoException(cause.getMessage(), cause.getSQLState(), Map.of(), cause);
  }

  /** Only the last is kept, since few applications clear them. */
  private void warnIfUnknown(@Nullable String name) {
    if (!MetadataRows.CLIENT_INFO.contains(String.valueOf(name))) {
      warnings = new SQLWarning(
          "The client info %s means nothing to Bennu, which knows %s."
              .formatted(name, String.join(", ", MetadataRows.CLIENT_INFO)),
          "01000");
    }
  }

  private void checkClientInfo(@Nullable Object argument) throws SQLClientInfoException {
    try {
      checkOpen();
      Errors.required(argument, "The client info");
    } catch (SQLException e) {
      throw clientInfoFailure(e);
    }
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings;
  }
}
