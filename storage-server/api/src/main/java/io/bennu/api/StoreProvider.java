package io.bennu.api;

import java.time.Duration;
import java.util.ServiceLoader;

/** Opens the stores of one kind of address. Found by {@link ServiceLoader}. */
public interface StoreProvider {
  /** The address is a JDBC URL without {@code jdbc:bennu:} and properties: {@code mem:x}. */
  boolean accepts(String address);

  /** Starts a session of this tenant, or of none if it is empty; or gives up after the timeout. */
  Store connect(String address, String tenant, Duration timeout);
}
