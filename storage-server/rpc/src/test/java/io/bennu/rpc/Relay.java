package io.bennu.rpc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands between one client and a test's server, to count the traffic or to break it. */
final class Relay implements AutoCloseable {
  final AtomicInteger bytesToServer = new AtomicInteger();
  final AtomicInteger readsFromServer = new AtomicInteger();
  volatile boolean dropReplies;

  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();

  Relay(int serverPort) throws IOException {
    var unused = Fixtures.inBackground(() -> {
      Socket client = listener.accept();
      Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
      sockets.addAll(List.of(client, server));
      var upstream = Fixtures.inBackground(() -> copy(client, server, true));
      copy(server, client, false);
      return upstream.get();
    });
  }

  private Void copy(Socket from, Socket to, boolean toServer) throws IOException {
    to.setTcpNoDelay(true);
    byte[] buffer = new byte[64 << 10];
    for (int count = from.getInputStream().read(buffer);
        count > 0;
        count = from.getInputStream().read(buffer)) {
      if (toServer) {
        bytesToServer.addAndGet(count);
      } else {
        readsFromServer.incrementAndGet();
      }
      if (toServer || !dropReplies) {
        to.getOutputStream().write(buffer, 0, count);
      }
    }
    return null;
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Ends both sides abruptly, as the death of a process with unread data does. */
  void reset() throws IOException {
    for (Socket socket : sockets) {
      socket.setSoLinger(true, 0);
      socket.close();
    }
    sockets.clear();
  }

  @Override
  public void close() throws IOException {
    reset();
    listener.close();
  }
}
