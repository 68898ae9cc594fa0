package io.bennu.jdbc;

import java.io.PrintWriter;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens a new connection at each call; it is not a pool. Properties other than its own go in the
 * URL.
 *
 * <p>It uses only the JDK and {@link BennuDriver}'s public methods, since the all-in-one jar holds
 * a copy of it outside the private class loader.
 */
public final class BennuDataSource implements DataSource, Serializable {
  private static final long serialVersionUID = 1;

  private String url = "";
  private @Nullable String user;
  private @Nullable String password;
  private int loginTimeout;
  private transient @Nullable PrintWriter logWriter;

  public BennuDataSource() {}

  public BennuDataSource(String url) {
    this.url = url;
  }

  public String getUrl() {
    return url;
  }

  public void setUrl(String url) {
    this.url = url;
  }

  public @Nullable String getUser() {
    return user;
  }

  public void setUser(@Nullable String user) {
    this.user = user;
  }

  public void setPassword(@Nullable String password) {
    this.password = password;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(user, password);
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user == null ? "" : user);
    properties.setProperty("password", password == null ? "" : password);
    properties.setProperty("loginTimeout", Integer.toString(loginTimeout));
    Connection connection = new BennuDriver().connect(url, properties);
    if (connection == null) {
      throw new SQLNonTransientConnectionException(
          "The data source has no Bennu URL. Call setUrl with one that starts with jdbc:bennu:.",
          "08001");
    }
    return connection;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** Nothing is written to it. */
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return new BennuDriver().getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("The data source is not a " + type + ".", "22023");
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(@Nullable Class<?> type) {
    return type != null && type.isInstance(this);
  }
}
