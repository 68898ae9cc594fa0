package io.bennu.conformance.cluster;

import io.bennu.api.Database;
import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.access.Login;
import io.bennu.cluster.door.ClusterClient;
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
    return door(address).connect(login, timeout);
  }

  @Override
  public Database open(String address, Login login, Duration timeout) {
    return door(address).open(login, timeout);
  }

  private static ClusterClient door(String address) {
    String[] parts = address.substring(PREFIX.length()).split("/", 2);
    return SimulatedDatabase.named(parts[0])
        .door(parts.length == 1 ? 1 : Integer.parseInt(parts[1]));
  }
}
