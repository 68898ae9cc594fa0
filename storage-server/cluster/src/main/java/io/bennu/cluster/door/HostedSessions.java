package io.bennu.cluster.door;

import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.rpc.CarriedSessions;
import io.bennu.rpc.Mailbox;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The connections whose sessions run in this region server. Any thread may use it. */
final class HostedSessions implements AutoCloseable {
  /** A client that is idle says so this often. */
  static final Duration BEAT = Duration.ofSeconds(10);

  /** Counted, and not timed, so that a pause of the server ends no session. */
  static final int MAX_SILENT_BEATS = 6;

  /** Beyond this many, connections that have ended lose their last words. */
  private static final int MAX_KEPT = 4_096;

  private record Line(Region region, Mailbox mailbox, AtomicInteger silentBeats) {}

  private final Function<Login, Store> admitter;
  private final Map<UUID, Line> lines = new ConcurrentHashMap<>();

  /** Made at first use, as are its threads. */
  private @Nullable CarriedSessions sessions;

  private @Nullable Future<?> beats;
  private boolean closed;

  HostedSessions(Function<Login, Store> admitter) {
    this.admitter = admitter;
  }

  /** The id is chosen here, so that no late copy of a request can reach a second connection. */
  synchronized UUID open(Region region, String client) {
    if (closed) {
      throw new RegionGone("The region server is stopping", null);
    } else if (sessions == null) {
      sessions = new CarriedSessions(admitter);
      beats = Background.every(BEAT, this::beat);
    }
    if (lines.size() >= MAX_KEPT) {
      end(line -> line.mailbox.hasEnded());
    }
    UUID id = UUID.randomUUID();
    lines.put(id, new Line(region, sessions.open(client), new AtomicInteger()));
    return id;
  }

  /** Its client has shown that it is there. */
  Mailbox find(UUID id) {
    Line line = lines.get(id);
    if (line == null) {
      throw SqlError.CONNECTION_LOST.with(
          "The session has ended, as its region moved, its region server stopped, or it was not heard from for a minute.");
    }
    line.silentBeats.set(0);
    return line.mailbox;
  }

  void beat() {
    end(line -> line.silentBeats.incrementAndGet() > MAX_SILENT_BEATS);
  }

  @SuppressWarnings("ReferenceEquality") // A region that opens again is another.
  void endAllIn(Region region) {
    end(line -> line.region == region);
  }

  private void end(Predicate<Line> which) {
    lines.forEach((id, line) -> {
      if (which.test(line)) {
        end(id);
      }
    });
  }

  void end(UUID id) {
    Line line = lines.remove(id);
    if (line != null) {
      line.mailbox.close();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    end(line -> true);
    if (sessions != null && beats != null) {
      beats.cancel(false);
      sessions.close();
    }
  }
}
