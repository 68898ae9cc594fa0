package io.bennu.rpc.net;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a server listens. Port 0 picks a free port.
 *
 * @param tls holds the server's key. Only loopback can do without it
 */
public record Endpoint(InetSocketAddress address, @Nullable SSLContext tls) {
  /** The first byte of a TLS connection, and of neither HTTP nor Bennu's protocol. */
  public static final int TLS_HANDSHAKE = 0x16;

  public Endpoint {
    if (address.isUnresolved()) {
      throw cannotListen(address, "unknown host", "Give an address of this machine.");
    }
    if (tls == null && !address.getAddress().isLoopbackAddress()) {
      throw cannotListen(address, "it is not loopback, and has no TLS", "Run bennu secure first.");
    }
  }

  /** 127.0.0.1, without TLS. */
  @SuppressWarnings("AddressSelection") // Under some flags, getLoopbackAddress() is ::1.
  public static Endpoint loopback(int port) {
    return new Endpoint(new InetSocketAddress("127.0.0.1", port), null);
  }

  public Endpoint withPort(int port) {
    return new Endpoint(new InetSocketAddress(address.getAddress(), port), tls);
  }

  public boolean isLoopback() {
    return address.getAddress().isLoopbackAddress();
  }

  /** Fails if the network would reach a database that lets anyone in. */
  public void checkGuarded(boolean databaseHasUsers) {
    if (!databaseHasUsers && !isLoopback()) {
      throw cannotListen(
          address, "it is not loopback, and the database has no users", "Run bennu secure first.");
    }
  }

  /** HOST:PORT, as a URL has it. */
  public String authority() {
    return authority(address);
  }

  private static String authority(InetSocketAddress address) {
    return authority(address.getHostString(), address.getPort());
  }

  public static String authority(String host, int port) {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  /** The error for a socket that could not be bound here. */
  public BennuException cannotBind(Exception cause, String portName) {
    return SqlError.CANNOT_CONNECT.with(
        "Cannot listen on %s (%s). Choose another %s or address, or stop what is using it."
            .formatted(authority(), cause.getMessage(), portName),
        cause);
  }

  private static BennuException cannotListen(InetSocketAddress address, String why, String hint) {
    return SqlError.CANNOT_CONNECT.with(
        "Cannot listen on %s (%s). %s".formatted(authority(address), why, hint));
  }
}
