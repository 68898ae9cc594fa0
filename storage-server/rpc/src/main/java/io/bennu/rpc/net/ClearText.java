package io.bennu.rpc.net;

import io.bennu.api.error.SqlError;
import java.net.InetSocketAddress;

/** Where a client may do without TLS. */
public final class ClearText {
  private ClearText() {}

  /** Judged by the address that is dialled, since any name can be made to lead anywhere. */
  public static boolean staysOnThisMachine(InetSocketAddress server) {
    return !server.isUnresolved() && server.getAddress().isLoopbackAddress();
  }

  /** Call it before connecting without TLS. {@code remedy} says how to turn TLS on. */
  public static void check(InetSocketAddress server, boolean hasPassword, String remedy) {
    if (hasPassword && !staysOnThisMachine(server)) {
      throw SqlError.CANNOT_CONNECT.with(
          "The password was not sent, as it would cross the network to %s unencrypted. %s"
              .formatted(server.getHostString(), remedy));
    }
  }
}
