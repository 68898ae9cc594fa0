package io.bennu.jdbc;

import io.bennu.bundle.PrivateClasses;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Stands in for the driver. The connections that it returns are the real ones, with no proxy. */
public final class BennuDriver implements Driver {
  private static final Driver REAL;

  static {
    try {
      REAL = (Driver) PrivateClasses.behind(BennuDriver.class).getConstructor().newInstance();
      DriverManager.registerDriver(new BennuDriver());
    } catch (ReflectiveOperationException | SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** Libraries that start up here, and the threads that they make, get the private loader. */
  @Override
  public @Nullable Connection connect(String url, Properties properties) throws SQLException {
    ClassLoader application = PrivateClasses.enter();
    try {
      return REAL.connect(url, properties);
    } finally {
      Thread.currentThread().setContextClassLoader(application);
    }
  }

  @Override
  public boolean acceptsURL(String url) throws SQLException {
    return REAL.acceptsURL(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties)
      throws SQLException {
    return REAL.getPropertyInfo(url, properties);
  }

  @Override
  public int getMajorVersion() {
    return REAL.getMajorVersion();
  }

  @Override
  public int getMinorVersion() {
    return REAL.getMinorVersion();
  }

  @Override
  public boolean jdbcCompliant() {
    return REAL.jdbcCompliant();
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return REAL.getParentLogger();
  }
}
