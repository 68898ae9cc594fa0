package io.bennu.cluster.door;

import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.Opening;
import io.bennu.cluster.base.Regions;
import io.bennu.engine.Engine;
import io.bennu.engine.EngineMonitor;
import io.bennu.engine.MonitoredDatabase;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A process's way into one database of a cluster. It holds nothing until it is used, and nothing
 * again a while after its last session has closed. Any thread may call it.
 */
public final class ClusterClient implements AutoCloseable {
  /** Logs in with the region servers' secret, and has every right. No user can have this name. */
  public static final String OWNER = ":owner";

  /** So that an application without a pool does not open a front for each connection. */
  private static final Duration LINGER = Duration.ofSeconds(30);

  private final Supplier<Regions> regions;
  private @Nullable Opening<Attachment> attachment;
  private @Nullable Future<?> linger;
  private int uses;

  /** @param regions opens a connection, which this closes */
  public ClusterClient(Supplier<Regions> regions) {
    this.regions = regions;
  }

  /**
   * Starts a session: in this process for an admin or while there are no users, and otherwise in a
   * region server. It creates the database if the cluster has none.
   *
   * @param timeout zero for none
   */
  public Store connect(Login login, Duration timeout) {
    return inTime(timeout, (attached, release) -> attached.connect(login, release), Store::close);
  }

  /** Opens the database for a server, which judges its own clients. It takes an admin's log-in. */
  public MonitoredDatabase open(Login login, Duration timeout) {
    return inTime(
        timeout,
        (attached, release) -> new Served(attached.front(login), release),
        MonitoredDatabase::close);
  }

  private record Served(Engine front, Runnable release) implements MonitoredDatabase {
    @Override
    public Store connect(Login login) {
      return front.connect(login.isEmbedded() ? login.from(Attachment.THIS_PROCESS) : login);
    }

    @Override
    public boolean hasUsers() {
      return front.hasUsers();
    }

    @Override
    public EngineMonitor monitor() {
      return front.monitor();
    }

    @Override
    public void close() {
      release.run();
    }
  }

  /** The work is given an action that ends its use of the attachment. */
  private <T> T inTime(
      Duration timeout, BiFunction<Attachment, Runnable, T> work, Consumer<T> closer) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Future<?> task = Background.THREADS.submit(() -> {
      try {
        T started = using(work);
        if (!result.complete(started)) {
          closer.accept(started);
        }
      } catch (RuntimeException | Error e) {
        result.completeExceptionally(e);
      }
    });
    try {
      return Background.await(
          result, timeout.isZero() ? Long.MAX_VALUE : TimeUnit.NANOSECONDS.convert(timeout));
    } catch (TimeoutException e) {
      abandon(task, result, closer);
      throw SqlError.CANNOT_CONNECT.with(
          "The cluster did not answer in %d ms. Check the URL, and that ZooKeeper and HBase are running."
              .formatted(timeout.toMillis()));
    } catch (BennuException e) {
      abandon(task, result, closer);
      throw e.error() == SqlError.CONNECTION_LOST
          ? SqlError.CANNOT_CONNECT.with(e.getMessage(), e)
          : e;
    }
  }

  private static <T> void abandon(Future<?> task, CompletableFuture<T> result, Consumer<T> closer) {
    if (result.cancel(false)) {
      task.cancel(true);
    } else if (!result.isCompletedExceptionally()) {
      closer.accept(result.join());
    }
  }

  private <T> T using(BiFunction<Attachment, Runnable, T> work) {
    Opening<Attachment> used = take();
    AtomicBoolean released = new AtomicBoolean();
    Runnable release = () -> {
      if (!released.getAndSet(true)) {
        giveBack();
      }
    };
    try {
      return work.apply(used.get(), release);
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
    }
  }

  private synchronized Opening<Attachment> take() {
    stopLingering();
    if (attachment == null) {
      attachment = new Opening<>(
          () -> new Attachment(regions.get()), Attachment::close, Attachment::refusal);
    }
    uses++;
    return attachment;
  }

  private synchronized void giveBack() {
    if (--uses == 0 && attachment != null) {
      linger = Background.after(LINGER, () -> detach(false));
    }
  }

  private synchronized void stopLingering() {
    if (linger != null) {
      linger.cancel(false);
      linger = null;
    }
  }

  /** Unless it is forced, a session that is still open keeps everything. */
  private void detach(boolean force) {
    Opening<Attachment> old;
    synchronized (this) {
      old = force || uses == 0 ? attachment : null;
      if (old == null) {
        return;
      }
      stopLingering();
      attachment = null;
    }
    old.close();
  }

  /** Ends its sessions, and lets go of the cluster now. It can be used again. */
  @Override
  public void close() {
    detach(true);
  }
}
