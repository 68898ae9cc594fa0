package io.bennu.jdbc;

import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.TlsChoice;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.RemoteBackend;
import io.bennu.jdbc.session.Session;
import io.bennu.jdbc.session.StartUp;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The driver for {@code jdbc:bennu:} URLs. It registers itself when its class is loaded. */
public final class BennuDriver implements Driver {
  static final int MAJOR_VERSION = 0;
  static final int MINOR_VERSION = 1;
  static final String VERSION = MAJOR_VERSION + "." + MINOR_VERSION;

  private static final class Providers {
    static final List<StoreProvider> ALL = load(StoreProvider.class);
    static final List<RemoteBackend.Provider> REMOTE = load(RemoteBackend.Provider.class);

    private Providers() {}

    private static <T> List<T> load(Class<T> service) {
      List<T> found = new ArrayList<>();
      for (T provider : ServiceLoader.load(service, BennuDriver.class.getClassLoader())) {
        found.add(provider);
      }
      return List.copyOf(found);
    }
  }

  static {
    try {
      DriverManager.registerDriver(new BennuDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  public BennuDriver() {}

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    try {
      ConnectionSettings settings = ConnectionSettings.parse(url, info);
      return new BennuConnection(open(settings, settings.loginTimeout()), settings)
          .closedWhenUnreachable();
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  static Backend open(ConnectionSettings settings, Duration timeout) {
    String address = settings.address();
    StartUp.begin(address);
    for (RemoteBackend.Provider provider : Providers.REMOTE) {
      if (provider.accepts(address)) {
        return provider.connect(address, settings.properties(), timeout);
      }
    }
    Store store = provider(address)
        .connect(address, settings.login(), TlsChoice.of(settings.properties()), timeout);
    return settings.applyTo(new Session(store, settings.options()));
  }

  static StoreProvider provider(String address) {
    for (StoreProvider provider : Providers.ALL) {
      if (provider.accepts(address)) {
        return provider;
      }
    }
    if (address.matches("(?s)hbase([:?].*)?")) {
      return HBaseJar.provider();
    }
    throw SqlError.CANNOT_CONNECT.with(
        ConnectionSettings.PREFIX + address.replaceFirst("(?s)(?<=\\W).+", "...")
            + " is not a Bennu URL. Use jdbc:bennu:mem:NAME, jdbc:bennu:file:PATH, jdbc:bennu://HOST:PORT, jdbc:bennu:hbase:HOST:PORT or jdbc:bennu:avatica:http://HOST:PORT.");
  }

  @Override
  public boolean acceptsURL(String url) throws SQLException {
    return Errors.required(url, "The URL").startsWith(ConnectionSettings.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties info)
      throws SQLException {
    return Errors.guard(() -> ConnectionSettings.describe(url, info));
  }

  @Override
  public int getMajorVersion() {
    return MAJOR_VERSION;
  }

  @Override
  public int getMinorVersion() {
    return MINOR_VERSION;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Errors.unsupported("java.util.logging");
  }
}
