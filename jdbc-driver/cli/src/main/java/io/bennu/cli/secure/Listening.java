package io.bennu.cli.secure;

import io.bennu.rpc.net.Endpoint;
import java.net.InetSocketAddress;

/**
 * How a server listens, and the URLs that reach it from its own machine.
 *
 * @param host one that the certificate is for, if the server listens on all addresses
 * @param properties what follows the port in a JDBC URL
 */
public record Listening(Endpoint endpoint, String host, String properties) {
  public static Listening inClear(InetSocketAddress address) {
    return new Listening(new Endpoint(address, null), address.getHostString(), "");
  }

  public String storageUrl(int port) {
    return "jdbc:bennu://" + Endpoint.authority(host, port) + properties;
  }

  public String thinUrl(int port) {
    return "jdbc:bennu:avatica:" + httpUrl(port) + properties;
  }

  public String httpUrl(int port) {
    return (endpoint.tls() == null ? "http://" : "https://") + Endpoint.authority(host, port);
  }
}
