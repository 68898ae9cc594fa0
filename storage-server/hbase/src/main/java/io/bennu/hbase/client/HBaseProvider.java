package io.bennu.hbase.client;

import io.bennu.api.Database;
import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.TlsChoice;
import io.bennu.api.access.Login;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.door.ClusterClient;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Opens {@code hbase:} addresses. A process has one client for each database. */
public final class HBaseProvider implements StoreProvider {
  private static final Map<HBaseAddress, ClusterClient> CLIENTS = new ConcurrentHashMap<>();

  @Override
  public boolean accepts(String address) {
    return address.equals("hbase") || address.startsWith("hbase:") || address.startsWith("hbase?");
  }

  @Override
  public Store connect(String address, Login login, Duration timeout) {
    return connect(address, login, TlsChoice.BY_ADDRESS, timeout);
  }

  @Override
  public Store connect(String address, Login login, TlsChoice tls, Duration timeout) {
    return client(address, login, tls).connect(login, timeout);
  }

  @Override
  public Database open(String address, Login login, Duration timeout) {
    return client(address, login, TlsChoice.BY_ADDRESS).open(login, timeout);
  }

  private static ClusterClient client(String address, Login login, TlsChoice tls) {
    HBaseAddress parsed = HBaseAddress.parse(address);
    Encryption.check(parsed.cluster(), login, tls);
    return CLIENTS.computeIfAbsent(
        parsed, unused -> new ClusterClient(() -> Connections.regions(parsed)));
  }

  /** A database's tables, below its log-in. Close the result. */
  public static Regions regions(String address) {
    return Connections.regions(HBaseAddress.parse(address));
  }

  /** Ends this process's sessions with a database, and forgets all that it knows of it. */
  public static void disconnect(String address) {
    ClusterClient client = CLIENTS.remove(HBaseAddress.parse(address));
    if (client != null) {
      client.close();
    }
  }
}
