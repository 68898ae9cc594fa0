package io.bennu.avatica;

import io.bennu.api.Database;
import io.bennu.avatica.http.HttpFront;
import io.bennu.avatica.http.HttpLimits;
import io.bennu.avatica.stock.SocketLogin;
import io.bennu.avatica.stock.StockService;
import io.bennu.rpc.net.Endpoint;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Serves a database to Avatica's clients and the thin driver. */
public final class AvaticaServer implements AutoCloseable {
  /** Reading and decoding a request takes several times its size. */
  private static final int MAX_BYTES =
      (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 12);

  /** Well above the 30 minutes for which pools keep a connection. */
  private static final Duration IDLE_LIMIT = Duration.ofHours(2);

  private final HttpFront front;
  private final StockService stock;
  private final Map<String, ThinSession> thinSessions = new ConcurrentHashMap<>();

  private AvaticaServer(Database database, Endpoint endpoint, Duration idleLimit) {
    front = HttpFront.listen("Avatica", database, endpoint, HttpLimits.withBodiesOf(MAX_BYTES));
    stock = new StockService(database, front.endpoint().authority(), idleLimit);
    front.serve(() ->
        new Router(new ThinEndpoint(database, thinSessions), stock, new SocketLogin(database)));
  }

  /** Listens on 127.0.0.1, without TLS. With the port 0, a free one is chosen. */
  public static AvaticaServer start(Database database, int port) {
    return start(database, Endpoint.loopback(port));
  }

  public static AvaticaServer start(Database database, Endpoint endpoint) {
    return new AvaticaServer(database, endpoint, IDLE_LIMIT);
  }

  static AvaticaServer start(Database database, int port, Duration idleLimit) {
    return new AvaticaServer(database, Endpoint.loopback(port), idleLimit);
  }

  public int port() {
    return front.port();
  }

  /** Ends every session, and drops their uncommitted writes. The database stays open. */
  @Override
  public void close() {
    front.hangUp();
    thinSessions.values().forEach(ThinSession::close);
    stock.close();
    front.close();
  }
}
