package io.bennu.cli.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.access.Caller;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.http.Handler;
import io.bennu.avatica.http.Request;
import io.bennu.avatica.http.Response;
import io.bennu.engine.EngineMonitor;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers {@code /metrics} and {@code /health}. Close it before the database. */
public final class MonitorPages implements AutoCloseable {
  private final EngineMonitor engine;
  private final Health health;
  private final Metrics metrics;

  /** The folder is the database's. */
  /** @param folder null for a cluster */
  public MonitorPages(EngineMonitor engine, @Nullable Path folder) {
    this.engine = engine;
    this.health = new Health(engine, folder == null);
    this.metrics = new Metrics(engine, health, folder);
  }

  public Map<String, Handler> byPath() {
    return Map.of("/metrics", toRead(this::metrics), "/health", toRead(request -> health()));
  }

  private static Handler toRead(Handler page) {
    return request -> request.method().equals("GET") || request.method().equals("HEAD")
        ? page.answer(request).header("Cache-Control", "no-store")
        : Response.text(405, "Use GET.").header("Allow", "GET, HEAD");
  }

  private Response health() {
    return health
        .trouble()
        .map(trouble -> Response.text(503, trouble))
        .orElseGet(() -> Response.text(200, "OK"));
  }

  private Response metrics(Request request) {
    Caller caller;
    try {
      caller = engine.admit(request.basicLogin());
    } catch (BennuException e) {
      return e.error() == SqlError.LOGIN_FAILED
          ? Response.text(401, e.getMessage()).askingForLogin()
          : Response.text(503, e.getMessage());
    }
    if (!caller.tenant().isEmpty()) {
      return Response.text(403, "The metrics count every tenant. Log in as a user without one.");
    }
    return Response.of(200, Metrics.CONTENT_TYPE, metrics.scrape().getBytes(UTF_8))
        .header("X-Content-Type-Options", "nosniff");
  }

  @Override
  public void close() {
    metrics.close();
  }
}
