package io.bennu.avatica;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bennu.api.Database;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.stock.StockService;
import io.bennu.rpc.wire.Spinner;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.io.support.BasicHttpServerExpectationDecorator;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessorBuilder;
import org.apache.hc.core5.http.protocol.ResponseConnControl;
import org.apache.hc.core5.http.protocol.ResponseContent;
import org.apache.hc.core5.io.Closer;

/**
 * Serves a database over HTTP, on loopback. Each socket has a thread, which reads a request, runs
 * it and writes the response, so nothing is handed from one thread to another.
 */
public final class AvaticaServer implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(AvaticaServer.class.getName());
  private static final int MAX_SOCKETS = 4096;

  /** Well above the 30 minutes for which pools keep a connection. */
  private static final Duration IDLE_LIMIT = Duration.ofHours(2);

  private static final Duration WATCH_PERIOD = Duration.ofMillis(250);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);
  private static final Http1Config CONFIG =
      Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(100).build();
  private static final byte[] TOO_MANY =
      "HTTP/1.1 429 Too Many Connections\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
          .getBytes(US_ASCII);

  private final Database database;
  private final ServerSocket listener;
  private final StockService stock;
  private final Map<String, ThinSession> thinSessions = new ConcurrentHashMap<>();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Map<Socket, HangUpWatch> watches = new ConcurrentHashMap<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
    Thread thread = new Thread(task, "bennu-avatica");
    thread.setDaemon(true);
    return thread;
  });

  private AvaticaServer(Database database, ServerSocket listener, Duration idleLimit) {
    this.database = database;
    this.listener = listener;
    this.stock = new StockService(database, "127.0.0.1:" + listener.getLocalPort(), idleLimit);
  }

  /** Listens on 127.0.0.1. With the port 0, a free one is chosen. */
  public static AvaticaServer start(Database database, int port) {
    return start(database, port, IDLE_LIMIT);
  }

  static AvaticaServer start(Database database, int port, Duration idleLimit) {
    try {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      AvaticaServer server =
          new AvaticaServer(database, new ServerSocket(port, MAX_SOCKETS, loopback), idleLimit);
      server.threads.execute(server::accept);
      server.threads.execute(server::watch);
      return server;
    } catch (IOException e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot listen on 127.0.0.1:%d: %s. Choose another Avatica port."
              .formatted(port, e.getMessage()),
          e);
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket socket = null;
      try {
        socket = listener.accept();
        admit(socket);
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        if (socket != null) {
          sockets.remove(socket);
          Closer.closeQuietly(socket);
        }
        if (!listener.isClosed()) {
          LOG.log(System.Logger.Level.WARNING, "Cannot accept a connection: " + e);
          // What ran out, such as file descriptors, does not come back at once.
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
      }
    }
  }

  private void watch() {
    while (!listener.isClosed()) {
      try {
        if (!closing.await(WATCH_PERIOD.toMillis(), TimeUnit.MILLISECONDS)) {
          watches.values().forEach(HangUpWatch::check);
        }
      } catch (InterruptedException e) {
        return;
      } catch (RuntimeException | OutOfMemoryError e) {
        LOG.log(System.Logger.Level.WARNING, "Cannot stop a request whose client has left: " + e);
      }
    }
  }

  private void admit(Socket socket) throws IOException {
    if (sockets.size() >= MAX_SOCKETS) {
      try (socket) {
        socket.getOutputStream().write(TOO_MANY);
      }
      return;
    }
    sockets.add(socket);
    threads.execute(() -> serve(socket));
  }

  /** An idle socket is never closed: a client could not tell if its next write had been run. */
  private void serve(Socket socket) {
    try (socket;
        ThinEndpoint thin = new ThinEndpoint(database, thinSessions)) {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      DefaultBHttpServerConnection http = new DefaultBHttpServerConnection("http", CONFIG);
      http.bind(socket);
      Thread worker = Thread.currentThread();
      HangUpWatch watch = new HangUpWatch(http, () -> {
        thin.close();
        stock.cancel(worker);
      });
      watches.put(socket, watch);
      Router router = new Router(thin, stock, watch);
      HttpService service = new HttpService(
          HttpProcessorBuilder.create()
              .addAll(new ResponseContent(), new ResponseConnControl())
              .build(),
          new BasicHttpServerExpectationDecorator((request, trigger, context) -> {
            ClassicHttpResponse response = new BasicClassicHttpResponse(HttpStatus.SC_OK);
            router.handle(request, response, context);
            trigger.submitResponse(response);
          }));
      Spinner spinner = new Spinner();
      InputStream in = socket.getInputStream();
      while (http.isOpen() && !listener.isClosed()) {
        spinner.spin(in::available);
        service.handleRequest(http, HttpCoreContext.create());
      }
    } catch (IOException | HttpException e) {
      LOG.log(System.Logger.Level.DEBUG, "A connection has ended", e);
    } finally {
      watches.remove(socket);
      sockets.remove(socket);
    }
  }

  /** Ends every session, and drops their uncommitted writes. The database stays open. */
  @Override
  public void close() {
    Closer.closeQuietly(listener);
    closing.countDown();
    sockets.forEach(Closer::closeQuietly);
    thinSessions.values().forEach(ThinSession::close);
    stock.close();
    threads.shutdown();
    try {
      threads.awaitTermination(STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
