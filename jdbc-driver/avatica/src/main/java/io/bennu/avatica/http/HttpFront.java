package io.bennu.avatica.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bennu.api.Database;
import io.bennu.api.error.BennuException;
import io.bennu.rpc.net.CarrierSocket;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.hc.core5.io.Closer;

/** Serves HTTP on one port, with a thread for each socket. */
public final class HttpFront implements AutoCloseable {
  static final System.Logger LOG = System.getLogger(HttpFront.class.getName());

  private static final Duration WATCH_PERIOD = Duration.ofMillis(250);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);

  final HttpLimits limits;
  final BooleanSupplier hasUsers;
  final AtomicLong heldBytes = new AtomicLong();
  final TrustedHosts trusted = new TrustedHosts();

  private final Endpoint endpoint;
  private final Listener listener;
  private final Set<HttpSocket> sockets = ConcurrentHashMap.newKeySet();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final ExecutorService threads;

  private static final class Listener extends ServerSocket {
    Listener(InetSocketAddress address, int backlog) throws IOException {
      super(address.getPort(), backlog, address.getAddress());
    }

    @Override
    public CarrierSocket accept() throws IOException {
      CarrierSocket socket = new CarrierSocket();
      implAccept(socket);
      return socket;
    }
  }

  private HttpFront(String name, Database database, Endpoint asked, HttpLimits limits)
      throws IOException {
    this.limits = limits;
    hasUsers = database::hasUsers;
    listener = new Listener(asked.address(), limits.sockets());
    endpoint = asked.withPort(listener.getLocalPort());
    threads = Executors.newCachedThreadPool(task -> {
      Thread thread = new Thread(task, "bennu-" + name);
      thread.setDaemon(true);
      return thread;
    });
  }

  /**
   * Takes the port. Clients wait until {@link #serve} is called.
   *
   * @param name what it serves, for errors and the names of threads
   * @throws BennuException if the port is in use, or is not loopback and the database has no users
   */
  public static HttpFront listen(
      String name, Database database, Endpoint endpoint, HttpLimits limits) {
    endpoint.checkGuarded(database.hasUsers());
    try {
      return new HttpFront(name, database, endpoint, limits);
    } catch (IOException e) {
      throw endpoint.cannotBind(e, name + " port");
    }
  }

  /** Starts to answer. Each socket asks for a handler, which may be the same one for all. */
  public void serve(Supplier<? extends Handler> handlers) {
    threads.execute(() -> acceptAll(handlers));
    threads.execute(this::watchAll);
  }

  /** With the port that was chosen. */
  public Endpoint endpoint() {
    return endpoint;
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** {@code http://HOST:PORT}, or {@code https://HOST:PORT}. */
  public String url() {
    return (endpoint.tls() == null ? "http://" : "https://") + endpoint.authority();
  }

  private void acceptAll(Supplier<? extends Handler> handlers) {
    while (!listener.isClosed()) {
      CarrierSocket socket = null;
      try {
        socket = listener.accept();
        admit(socket, handlers);
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        Closer.closeQuietly(socket);
        if (!listener.isClosed()) {
          LOG.log(Level.WARNING, "Cannot accept a connection: " + e);
          // What ran out, such as file descriptors, does not come back at once.
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
      }
    }
  }

  private void admit(CarrierSocket socket, Supplier<? extends Handler> handlers)
      throws IOException {
    if (sockets.size() >= limits.sockets() && !makeRoom()) {
      try (socket) {
        socket
            .getOutputStream()
            .write(lastWords(
                "429 Too Many Connections",
                "The server has " + limits.sockets() + " sockets, which is its limit. Close some"));
      }
      return;
    }
    HttpSocket served = new HttpSocket(this, socket);
    sockets.add(served);
    try {
      threads.execute(() -> serve(served, handlers));
    } catch (RuntimeException | OutOfMemoryError e) {
      sockets.remove(served);
      throw e;
    }
    if (listener.isClosed()) {
      served.close();
    }
  }

  /** So that those who never log in cannot take every socket. */
  private boolean makeRoom() {
    Optional<HttpSocket> closed = sockets.stream()
        .filter(HttpSocket::isDispensable)
        .max(Comparator.comparingLong(HttpSocket::age))
        .filter(HttpSocket::closeIfDispensable);
    closed.ifPresent(sockets::remove);
    return closed.isPresent();
  }

  /** A whole response, for a socket that is then closed. */
  static byte[] lastWords(String status, String line) {
    return ("HTTP/1.1 " + status + "\r\nContent-Type: text/plain\r\nContent-Length: "
            + (line.length() + 1) + "\r\nConnection: close\r\n\r\n" + line + "\n")
        .getBytes(US_ASCII);
  }

  private void serve(HttpSocket socket, Supplier<? extends Handler> handlers) {
    try {
      Handler handler = handlers.get();
      try {
        socket.serve(handler);
      } finally {
        handler.socketClosed();
      }
    } finally {
      socket.close();
      sockets.remove(socket);
    }
  }

  private void watchAll() {
    while (!listener.isClosed()) {
      try {
        if (!closing.await(WATCH_PERIOD.toMillis(), TimeUnit.MILLISECONDS)) {
          sockets.forEach(HttpSocket::inspect);
        }
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException | OutOfMemoryError e) {
        LOG.log(Level.WARNING, "Cannot stop a request whose client has left: " + e);
      }
    }
  }

  /** Closes the port and every socket, and does not wait. Handlers that are running go on. */
  public void hangUp() {
    Closer.closeQuietly(listener);
    closing.countDown();
    sockets.forEach(HttpSocket::close);
  }

  /** Hangs up, and waits some seconds for the handlers that are running. Safe to call twice. */
  @Override
  public void close() {
    hangUp();
    threads.shutdown();
    try {
      threads.awaitTermination(STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
