package io.bennu.rpc.client;

import static java.util.Objects.requireNonNull;

import io.bennu.rpc.net.CarrierSocket;
import io.bennu.rpc.wire.SocketSettings;
import io.bennu.rpc.wire.Spinner;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.Socket;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries a connection over TCP, with or without TLS. */
final class SocketCarrier implements Carrier {
  private final CarrierSocket socket = new CarrierSocket(Proxy.NO_PROXY);
  private final Spinner spinner = new Spinner();
  private final Spinner.Poll<IOException> ready = this::ready;
  private final String host;
  private final Supplier<Route> way;
  private volatile @Nullable Route route;

  /** The socket, or TLS over it. */
  private Socket top = socket;

  SocketCarrier(String host, Supplier<Route> way) {
    this.host = host;
    this.way = way;
  }

  @Override
  public void connect() throws IOException {
    Route found = way.get();
    route = found;
    SocketSettings.apply(socket);
    socket.connect(found.address());
    if (found.tls() != null) {
      top = found.tls().secure(socket, host);
    }
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    socket.send(top, bytes, from, length);
  }

  @Override
  public InputStream input() throws IOException {
    return top.getInputStream();
  }

  @Override
  public void expectPacket() throws IOException {
    spinner.spin(ready);
  }

  private int ready() throws IOException {
    int decrypted = top == socket ? 0 : top.getInputStream().available();
    return decrypted > 0 ? decrypted : socket.getInputStream().available();
  }

  @Override
  public Carrier another() {
    return new SocketCarrier(host, () -> requireNonNull(route));
  }

  /** It closes the socket beneath TLS, as closing that could wait for the server. */
  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The socket is unusable either way, and nothing waits to be sent.
    }
  }
}
