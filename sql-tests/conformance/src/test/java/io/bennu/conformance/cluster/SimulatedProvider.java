package io.bennu.conformance.cluster;

import io.bennu.api.Database;
import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.access.Login;
import java.time.Duration;

/** Opens the URLs of each {@link SimulatedDatabase}. */
public final class SimulatedProvider implements StoreProvider {
  static final String PREFIX = "simulated:";

  @Override
  public boolean accepts(String address) {
    return address.startsWith(PREFIX);
  }

  @Override
  public Store connect(String address, Login login, Duration timeout) {
    String[] parts = address.substring(PREFIX.length()).split("/", 2);
    Database front =
        SimulatedDatabase.named(parts[0]).front(parts.length == 1 ? 1 : Integer.parseInt(parts[1]));
    return front.connect(login);
  }
}
