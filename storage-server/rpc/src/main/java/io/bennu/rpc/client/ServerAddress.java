package io.bennu.rpc.client;

import io.bennu.api.error.SqlError;
import io.bennu.rpc.wire.Protocol;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a server listens. The host is as it was written, so an IPv6 one keeps its brackets. */
record ServerAddress(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("//(\\[[\\w:.%-]+]|[\\w.-]+)(?::(\\d{1,5}))?/?");
  private static final int MAX_PORT = 65_535;

  static ServerAddress parse(String address) {
    Matcher parts = FORM.matcher(address);
    if (parts.matches()) {
      int port = parts.group(2) == null ? Protocol.DEFAULT_PORT : Integer.parseInt(parts.group(2));
      if (port >= 1 && port <= MAX_PORT) {
        return new ServerAddress(parts.group(1), port);
      }
    }
    // As in other drivers' URLs, these characters may come with a password.
    String shown = address.matches("(?s).*[@?=].*") ? "What the URL has" : "'" + address + "'";
    throw SqlError.CANNOT_CONNECT.with(shown + " is not a server's address. Write"
        + " jdbc:bennu://HOST or jdbc:bennu://HOST:PORT, with an IPv6 host in brackets and a port"
        + " from 1 to " + MAX_PORT + ". Properties follow, as ;user=NAME.");
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
