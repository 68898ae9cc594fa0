package io.bennu.console;

import io.bennu.api.Database;
import io.bennu.api.error.BennuException;
import io.bennu.avatica.http.Handler;
import io.bennu.avatica.http.HttpFront;
import io.bennu.avatica.http.HttpLimits;
import io.bennu.avatica.http.Request;
import io.bennu.avatica.http.Response;
import io.bennu.rpc.net.Endpoint;
import java.util.Map;

/** Serves the console on one port. It does not close the database. */
public final class ConsoleServer implements AutoCloseable {
  private static final int MAX_REQUEST_BYTES = 4 << 20;

  /** Only the console's own files run or load, and no script can turn text into markup. */
  private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self';"
      + " style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none';"
      + " form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script';"
      + " trusted-types default";

  private final HttpFront front;
  private final Visits visits;
  private final Api api;
  private final Assets assets = new Assets();
  private final Map<String, Handler> others;

  private ConsoleServer(HttpFront front, Database database, Map<String, Handler> others) {
    this.front = front;
    this.others = Map.copyOf(others);
    visits = new Visits(database, Visits.IDLE);
    api = new Api(visits, front.port());
  }

  /** Fails with a {@link BennuException} if the port cannot be had. */
  public static ConsoleServer start(Database database, Endpoint endpoint) {
    return start(database, endpoint, Map.of());
  }

  /** Other handlers share the port, by path. Each judges who may ask. */
  public static ConsoleServer start(
      Database database, Endpoint endpoint, Map<String, Handler> others) {
    HttpFront front =
        HttpFront.listen("console", database, endpoint, HttpLimits.withBodiesOf(MAX_REQUEST_BYTES));
    ConsoleServer server = new ConsoleServer(front, database, others);
    front.serve(() -> server::answer);
    return server;
  }

  public int port() {
    return front.port();
  }

  /** {@code http://HOST:PORT}, or {@code https://HOST:PORT}. */
  public String url() {
    return front.url();
  }

  private Response answer(Request request) {
    String path = request.path();
    Handler other = others.get(path);
    if (other != null) {
      return other.answer(request);
    }
    return (path.startsWith(Api.PATH) ? api.answer(request) : assets.answer(request))
        .header("Content-Security-Policy", CONTENT_POLICY)
        .header("Cross-Origin-Opener-Policy", "same-origin")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Referrer-Policy", "same-origin");
  }

  /** Stops what is running, and rolls back open transactions. */
  @Override
  public void close() {
    front.hangUp();
    visits.close();
    front.close();
  }
}
