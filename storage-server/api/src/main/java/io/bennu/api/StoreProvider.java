package io.bennu.api;

import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import java.time.Duration;
import java.util.ServiceLoader;

/** Opens the stores of one kind of address. Found by {@link ServiceLoader}. */
public interface StoreProvider {
  /** The address is a JDBC URL without {@code jdbc:bennu:} and properties: {@code mem:x}. */
  boolean accepts(String address);

  /** Starts a session as {@link Database#connect(Login)} does, or gives up after the timeout. */
  Store connect(String address, Login login, Duration timeout);

  /** The same, for a client that has its say on TLS. That means nothing to an embedded store. */
  default Store connect(String address, Login login, TlsChoice tls, Duration timeout) {
    return connect(address, login, timeout);
  }

  /**
   * Opens a database that many processes share, for a server that judges its own clients. If it has
   * users, the log-in must be an admin's.
   */
  default Database open(String address, Login login, Duration timeout) {
    throw SqlError.UNSUPPORTED.with("A server needs a folder, or the URL of a cluster.");
  }
}
