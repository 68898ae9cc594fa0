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
}
