package io.bennu.conformance.cluster;

import io.bennu.api.Database;
import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.access.Login;
import io.bennu.cluster.door.ClusterClient;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;

/** Opens the URLs of each {@link SimulatedDatabase}. */
public final class SimulatedProvider implements StoreProvider {
  static final String PREFIX = "simulated:";

  /** After a front's number: its driver shares nothing with the others, as in another JVM. */
  static final String APART = "/apart";

  @Override
  public boolean accepts(String address) {
    return address.startsWith(PREFIX);
  }

  @Override
  public Store connect(String address, Login login, Duration timeout) {
    Store store = door(address).connect(login, timeout);
    return address.endsWith(APART) ? withOwnPlans(store, address) : store;
  }

  /** The driver shares plans, and news of DDL, among the sessions that have one database id. */
  private static Store withOwnPlans(Store store, String id) {
    return (Store) Proxy.newProxyInstance(
        Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
          try {
            return method.getName().equals("databaseId") ? id : method.invoke(store, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  @Override
  public Database open(String address, Login login, Duration timeout) {
    return door(address).open(login, timeout);
  }

  private static ClusterClient door(String address) {
    String[] parts = address.substring(PREFIX.length()).split("/", 3);
    return SimulatedDatabase.named(parts[0])
        .door(parts.length == 1 ? 1 : Integer.parseInt(parts[1]));
  }
}
