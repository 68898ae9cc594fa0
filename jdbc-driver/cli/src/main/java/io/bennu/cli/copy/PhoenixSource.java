package io.bennu.cli.copy;

import io.bennu.api.error.SqlError;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;

/**
 * Phoenix's own driver, in a class loader that shares no library with Bennu. Until it is closed,
 * that is the thread's context class loader, through which Hadoop finds its settings.
 */
final class PhoenixSource implements AutoCloseable {
  static final String URL_START = "jdbc:phoenix";

  private static final int LOGIN_SECONDS = 60;

  private final String url;
  private final ClassLoader earlierLoader = Thread.currentThread().getContextClassLoader();

  /** Never closed, as the driver's shutdown hook loads classes. */
  private final ClassLoader loader;

  private final Driver driver;
  private final TenantConnections connections;

  PhoenixSource(String url, String classPath) throws IOException, SQLException {
    if (url.startsWith(URL_START + ":thin:")) {
      throw SqlError.UNSUPPORTED.with("Phoenix's query server does not tell a table's TTL or"
          + " VERSIONS. Give the URL of its ZooKeeper, as in jdbc:phoenix:HOST:2181.");
    }
    this.url = url;
    this.loader = new URLClassLoader(entries(classPath), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    try {
      this.driver = (Driver) create("org.apache.phoenix.jdbc.PhoenixDriver");
      this.connections = new TenantConnections(this::connectInTime);
    } catch (IOException | SQLException | RuntimeException e) {
      Thread.currentThread().setContextClassLoader(earlierLoader);
      throw e;
    }
  }

  /** As the java command reads a class path: {@code DIR/*} stands for the jars in a folder. */
  private static URL[] entries(String classPath) throws MalformedURLException {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      File file = new File(entry);
      File[] found = file.getName().equals("*")
          ? file.getAbsoluteFile()
              .getParentFile()
              .listFiles((folder, name) -> name.endsWith(".jar"))
          : new File[] {file};
      if (!entry.isEmpty() && found != null) {
        Arrays.sort(found);
        for (File each : found) {
          urls.add(each.toURI().toURL());
        }
      }
    }
    return urls.toArray(URL[]::new);
  }

  /** Left alone, the driver goes on trying an address where nothing listens for many minutes. */
  private Connection connectInTime(Properties properties) throws SQLException {
    FutureTask<Connection> attempt = new FutureTask<>(() -> connect(properties));
    Thread thread = new Thread(attempt, "bennu-phoenix-login");
    thread.setDaemon(true);
    thread.start();
    try {
      return attempt.get(LOGIN_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw SqlError.CANNOT_CONNECT.with("Cannot connect to Phoenix: " + e.getCause(), e);
    } catch (TimeoutException | InterruptedException e) {
      attempt.cancel(true);
      throw SqlError.CANNOT_CONNECT.with(
          "Phoenix did not answer within %d seconds. Check the URL's ZooKeeper hosts, port and znode."
              .formatted(LOGIN_SECONDS),
          e);
    }
  }

  /** A connection of the caller's to close. */
  Connection connect(Properties properties) throws SQLException {
    properties.setProperty("DoNotUpgrade", "true");
    properties.setProperty("phoenix.query.applyTimeZoneDisplacement", "false");
    Connection connection = driver.connect(url, properties);
    if (connection == null) {
      throw SqlError.CANNOT_CONNECT.with(
          "Phoenix's driver does not take that URL. Give one like jdbc:phoenix:HOST:2181.");
    }
    return connection;
  }

  TenantConnections connections() {
    return connections;
  }

  Class<?> load(String className) {
    try {
      return Class.forName(className, true, loader);
    } catch (ClassNotFoundException | LinkageError e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot load %s. Give Phoenix's client jar with --classpath, or in CLASSPATH."
              .formatted(className),
          e);
    }
  }

  Object create(String className, Object... arguments) throws SQLException {
    return reflect(() -> ConstructorUtils.invokeConstructor(load(className), arguments));
  }

  /** Calls a static method if the target is a class. */
  static Object call(Object target, String method, Object... arguments) throws SQLException {
    return reflect(() -> target instanceof Class<?> type
        ? MethodUtils.invokeStaticMethod(type, method, arguments)
        : MethodUtils.invokeMethod(target, method, arguments));
  }

  private static Object reflect(Callable<Object> call) throws SQLException {
    try {
      return call.call();
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof SQLException own) {
        throw own;
      }
      throw SqlError.CONNECTION_LOST.with("Phoenix's client failed: " + e.getCause(), e);
    } catch (Exception e) {
      throw SqlError.UNSUPPORTED.with(
          "This is not a client of Phoenix 5 for HBase 2: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws SQLException {
    try {
      connections.close();
    } finally {
      Thread.currentThread().setContextClassLoader(earlierLoader);
    }
  }
}
