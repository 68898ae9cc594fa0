package io.bennu.bench.dialect;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** HBase's own client, inside Phoenix's driver. It is reached by name, as its jar is not ours. */
record HBase(Connection phoenix) {
  interface Work<T> {
    T run() throws ReflectiveOperationException, IOException;
  }

  static <T> T attempt(Work<T> work) throws SQLException {
    try {
      return work.run();
    } catch (ReflectiveOperationException | IOException e) {
      throw new SQLException("HBase failed: " + (e.getCause() == null ? e : e.getCause()), e);
    }
  }

  static Class<?> type(String name) throws ClassNotFoundException {
    return Class.forName("org.apache.hadoop.hbase." + name);
  }

  static Method method(String type, String name, Class<?>... parameters)
      throws ReflectiveOperationException {
    return type(type).getMethod(name, parameters);
  }

  static Object tableName(String name) throws ReflectiveOperationException {
    return method("TableName", "valueOf", String.class).invoke(null, name);
  }

  Closeable admin() throws ReflectiveOperationException {
    Object services = Class.forName("org.apache.phoenix.jdbc.PhoenixConnection")
        .getMethod("getQueryServices")
        .invoke(phoenix);
    return (Closeable) Class.forName("org.apache.phoenix.query.ConnectionQueryServices")
        .getMethod("getAdmin")
        .invoke(services);
  }

  /** Calls a method of the admin that takes a table's name. Returns whether it gave true. */
  boolean administer(String action, String table) throws SQLException {
    return attempt(() -> {
      try (Closeable admin = admin()) {
        return Boolean.TRUE.equals(
            method("client.Admin", action, type("TableName")).invoke(admin, tableName(table)));
      }
    });
  }

  /** Runs a major compaction, and adds up the regions' files, which HBase gives in whole MB. */
  long compactedBytes(String table) throws SQLException {
    administer("majorCompact", table);
    return attempt(() -> {
      try (Closeable admin = admin()) {
        Method state = method("client.Admin", "getCompactionState", type("TableName"));
        do {
          LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
        } while (!state.invoke(admin, tableName(table)).toString().equals("NONE"));
        Method regions =
            method("client.Admin", "getRegionMetrics", type("ServerName"), type("TableName"));
        double megabytes = 0;
        for (Object server :
            (Iterable<?>) method("client.Admin", "getRegionServers").invoke(admin)) {
          for (Object region : (Iterable<?>) regions.invoke(admin, server, tableName(table))) {
            Object size = method("RegionMetrics", "getStoreFileSize").invoke(region);
            megabytes += (Double) method("Size", "get").invoke(size);
          }
        }
        return (long) megabytes << 20;
      }
    });
  }
}
