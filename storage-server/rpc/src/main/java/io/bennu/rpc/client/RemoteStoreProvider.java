package io.bennu.rpc.client;

import io.bennu.api.Store;
import io.bennu.api.StoreProvider;
import io.bennu.api.TlsChoice;
import io.bennu.api.access.Login;
import java.time.Duration;

/** Connects to the storage server at {@code //HOST[:PORT]}. An IPv6 host goes in brackets. */
public final class RemoteStoreProvider implements StoreProvider {
  @Override
  public boolean accepts(String address) {
    return address.startsWith("//");
  }

  @Override
  public Store connect(String address, Login login, Duration timeout) {
    return connect(address, login, TlsChoice.BY_ADDRESS, timeout);
  }

  @Override
  public Store connect(String address, Login login, TlsChoice tls, Duration timeout) {
    ServerAddress server = ServerAddress.parse(address);
    Carrier socket = new SocketCarrier(
        server.host(), () -> Route.to(server, tls, !login.password().isEmpty()));
    return over(socket, server.toString(), login, timeout);
  }

  /** Starts a session in the server that the carrier reaches, which messages call by the name. */
  public static Store over(Carrier carrier, String name, Login login, Duration timeout) {
    return new RemoteStore(new Conversation(name, carrier, login, timeout));
  }
}
