package io.bennu.jdbc;

import io.bennu.api.Database;
import io.bennu.api.StoreProvider;
import io.bennu.api.error.SqlError;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;

/** Opens the database at a URL for a server, as {@link StoreProvider#open} does. */
public final class SharedDatabase {
  private static final Set<String> PROPERTIES = Set.of("user", "password", "loginTimeout");

  private SharedDatabase() {}

  public static Database open(String url, Properties login) throws SQLException {
    return Errors.guard(() -> open(ConnectionSettings.parse(url, login)));
  }

  private static Database open(ConnectionSettings settings) {
    for (String name : settings.properties().keySet()) {
      if (!PROPERTIES.contains(name)) {
        throw SqlError.BAD_ARGUMENT.with(
            "A server's URL cannot have " + name + ". Give it in the clients' URLs.");
      }
    }
    return BennuDriver.provider(settings.address())
        .open(settings.address(), settings.login(), settings.loginTimeout());
  }
}
