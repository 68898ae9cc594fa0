package io.bennu.rpc.client;

import io.bennu.api.TlsChoice;
import io.bennu.rpc.net.ClearText;
import io.bennu.rpc.net.ClientTls;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** How a server is reached. A cancel goes the same way, whatever its name then resolves to. */
record Route(InetSocketAddress address, @Nullable ClientTls tls) {
  /** Resolves the name. Unless the client has chosen, only loopback does without TLS. */
  static Route to(ServerAddress server, TlsChoice choice, boolean hasPassword) {
    InetSocketAddress address = new InetSocketAddress(server.host(), server.port());
    Boolean wanted = choice.wanted();
    if (wanted != null ? wanted : !ClearText.staysOnThisMachine(address)) {
      return new Route(address, new ClientTls(choice));
    }
    ClearText.check(address, hasPassword, "Leave out tls=false.");
    return new Route(address, null);
  }
}
