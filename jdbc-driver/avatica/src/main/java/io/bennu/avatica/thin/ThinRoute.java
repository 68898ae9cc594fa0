package io.bennu.avatica.thin;

import io.bennu.api.TlsChoice;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.net.ClearText;
import io.bennu.rpc.net.ClientTls;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a server is reached. A cancel goes the same way, whatever its name then resolves to. */
record ThinRoute(
    URI server, InetSocketAddress address, @Nullable ClientTls tls) {
  /** Resolves the name. The scheme says whether TLS is used, and the properties must agree. */
  static ThinRoute to(URI server, Map<String, String> properties) {
    TlsChoice choice = TlsChoice.of(properties);
    boolean secure = server.getScheme().equals("https");
    if (choice.wanted() != null && choice.wanted() != secure) {
      throw SqlError.CANNOT_CONNECT.with(
          secure
              ? "The URL has https, and yet tls=false. Leave one of them out."
              : "The properties ask for TLS, and the URL has http://. Write https://.");
    }
    InetSocketAddress address = new InetSocketAddress(server.getHost(), server.getPort());
    if (secure) {
      return new ThinRoute(server, address, new ClientTls(choice));
    }
    ClearText.check(address, properties.containsKey("password"), "Write https:// in the URL.");
    return new ThinRoute(server, address, null);
  }
}
