package io.bennu.api;

import io.bennu.api.access.Login;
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
}
