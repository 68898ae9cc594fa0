package io.bennu.cli.monitor;

import io.bennu.api.activity.Sessions;
import io.bennu.api.activity.SlowQuery;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Text;
import io.bennu.engine.EngineMonitor;
import java.io.PrintWriter;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.Logger;

/**
 * What a server logs. While it is open, all that the process logs goes to one stream. Each kind of
 * event has a logger of its own, so that a flood of one hides no other.
 */
public final class ServerLog implements Sessions.Listener, AutoCloseable {
  private static final System.Logger LIFE = System.getLogger("io.bennu.server");
  private static final System.Logger LOGINS = System.getLogger("io.bennu.logins");
  private static final System.Logger SLOW = System.getLogger("io.bennu.slow");
  private static final System.Logger STORAGE = System.getLogger("io.bennu.storage");

  private final Logger root = Logger.getLogger("");
  private final List<Handler> earlier = List.of(root.getHandlers());
  private final LogLines lines;
  private final long created = System.nanoTime();

  public ServerLog(PrintWriter out) {
    lines =
        new LogLines(out, CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES, Runnable::run));
    earlier.forEach(root::removeHandler);
    root.addHandler(lines);
  }

  public void started(EngineMonitor engine, String place) {
    if (engine.replayedCommits() > 0) {
      LIFE.log(
          Level.INFO,
          "Recovered " + Text.count(engine.replayedCommits(), "commit") + " from the log.");
    }
    LIFE.log(
        Level.INFO,
        "Started on %s in %d ms, as process %d with a heap of %d MB."
            .formatted(
                place,
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - created),
                ProcessHandle.current().pid(),
                Runtime.getRuntime().maxMemory() >> 20));
  }

  public void stopping(EngineMonitor engine) {
    LIFE.log(
        Level.INFO,
        "Stopping, with " + Text.count(engine.sessions().totals().sessions(), "open session")
            + ".");
  }

  public void stopped() {
    lines.flush();
    LIFE.log(Level.INFO, "Stopped.");
  }

  @Override
  public void refused(String client, String user) {
    LOGINS.log(
        Level.WARNING,
        "Refused a log-in from " + client
            + (user.isEmpty() ? " as an unknown user." : ":" + quoted("user", user)));
  }

  @Override
  public void slow(SlowQuery query) {
    SLOW.log(
        Level.INFO,
        "Slow statement: ms=" + query.millis() + " session=" + query.sessionId()
            + quoted("user", query.user()) + quoted("tenant", query.tenant())
            + quoted("client", query.client()) + quoted("application", query.application())
            + quoted("sqlstate", query.sqlState()) + quoted("sql", query.sql()));
  }

  private static String quoted(String name, String text) {
    return text.isEmpty()
        ? ""
        : " " + name + "=\"" + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
  }

  /** The engine itself says when the disk is full, and when it has room again. */
  @Override
  public void failed(BennuException failure) {
    if (failure.error() == SqlError.DAMAGED_DATA || failure.error() == SqlError.STORAGE_FAILURE) {
      STORAGE.log(
          Level.ERROR,
          "A statement failed with " + failure.error().sqlState() + ": " + failure.getMessage());
    }
  }

  @Override
  public void close() {
    root.removeHandler(lines);
    earlier.forEach(root::addHandler);
    lines.close();
  }
}
