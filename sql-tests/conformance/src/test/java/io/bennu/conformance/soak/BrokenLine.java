package io.bennu.conformance.soak;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Carries connections to a test's server, and resets them all after so many bytes, as the death of
 * the client's process would. That may be in the middle of any message.
 */
final class BrokenLine implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile("(?<=127\\.0\\.0\\.1:)\\d+");

  private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong bytesLeft;
  private final String url;

  BrokenLine(String serverUrl, long bytes) throws IOException {
    bytesLeft = new AtomicLong(bytes);
    Matcher port = PORT.matcher(serverUrl);
    if (!port.find()) {
      throw new IllegalArgumentException("Not a test's server: " + serverUrl);
    }
    int serverPort = Integer.parseInt(port.group());
    url = port.replaceFirst(Integer.toString(listener.getLocalPort()));
    untilBroken(() -> {
      Socket client = listener.accept();
      sockets.add(client);
      Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
      sockets.add(server);
      carry(client, server);
      carry(server, client);
    });
  }

  /** The server's URL, by way of this line. */
  String url() {
    return url;
  }

  private void carry(Socket from, Socket to) throws IOException {
    to.setTcpNoDelay(true);
    byte[] buffer = new byte[16 << 10];
    untilBroken(() -> {
      int count = from.getInputStream().read(buffer);
      long left = bytesLeft.getAndAdd(-count);
      to.getOutputStream().write(buffer, 0, (int) Math.max(0, Math.min(count, left)));
      if (count < 0 || count >= left) {
        throw new IOException("Cut");
      }
    });
  }

  private interface Step {
    void run() throws IOException;
  }

  private void untilBroken(Step step) {
    Thread thread = new Thread(() -> {
      try {
        while (true) {
          step.run();
        }
      } catch (IOException broken) {
        close();
      }
    });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    try {
      listener.close();
      for (Socket socket : sockets) {
        try (socket) {
          socket.setSoLinger(true, 0);
        } catch (IOException ignored) {
          // Another thread has closed it.
        }
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
