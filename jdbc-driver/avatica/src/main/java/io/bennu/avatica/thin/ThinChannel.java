package io.bennu.avatica.thin;

import static java.util.Objects.requireNonNull;

import io.bennu.api.TlsChoice;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

/** The calls of one session, which take turns. Any thread may cancel one, or close the channel. */
final class ThinChannel {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  private final URI server;
  private final ThinRoute route;
  private final Duration loginTimeout;
  private final String key = UUID.randomUUID().toString();
  private final HttpLink link;
  private final ReentrantLock turn = new ReentrantLock();
  private final AtomicBoolean cancelling = new AtomicBoolean();
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile long calls;
  private volatile Reply.State state;
  private boolean lost;

  ThinChannel(URI server, Map<String, String> properties, Duration timeout) {
    this.server = server;
    this.loginTimeout = timeout;
    route = ThinRoute.to(server, properties);
    try {
      link = new HttpLink(route, timeout);
    } catch (IOException e) {
      throw cannotConnect(e);
    }
    try {
      Map<String, String> forServer = new HashMap<>(properties);
      forServer.remove(TlsChoice.SERVER_CERTIFICATE);
      Call open = new Call.Open(key, forServer, ZoneId.systemDefault().getId());
      state =
          requireNonNull(succeeded(link.post(Call.CODEC.toBytes(open))).reply().state());
      link.setTimeout(Duration.ZERO);
    } catch (IOException | BennuException e) {
      link.close();
      throw e instanceof BennuException refusal ? refusal : cannotConnect(e);
    }
  }

  private BennuException cannotConnect(Exception cause) {
    return SqlError.CANNOT_CONNECT.with(
        "Cannot connect to %s: %s. Is bennu server running there, with this --avatica-port?"
            .formatted(server, cause.getMessage()),
        cause);
  }

  static HttpLink.Response succeeded(HttpLink.Response response) {
    Reply.Failure failure = response.reply().failure();
    if (failure != null) {
      throw failure.toException();
    }
    return response;
  }

  Reply.State state() {
    return state;
  }

  /** The reply may hold a failure. A timeout of zero is none. */
  HttpLink.Response send(Call call, boolean mayCommit, Duration timeout) {
    byte[] body = Call.CODEC.toBytes(call);
    turn.lock();
    try {
      if (lost) {
        throw connectionLost(false, new IOException("it failed earlier"));
      }
      return exchange(body, timeout);
    } catch (IOException e) {
      giveUp();
      throw connectionLost(mayCommit, e);
    } catch (VirtualMachineError e) {
      giveUp();
      throw e;
    } finally {
      turn.unlock();
    }
  }

  /** The socket may be in the middle of a message. */
  private void giveUp() {
    lost = true;
    link.close();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the thread whose turn it is writes.
  private HttpLink.Response exchange(byte[] body, Duration timeout) throws IOException {
    calls++;
    link.setTimeout(timeout);
    HttpLink.Response response = link.post(body);
    Reply.State now = response.reply().state();
    if (now != null) {
      state = now;
    }
    return response;
  }

  private BennuException connectionLost(boolean mayCommit, IOException cause) {
    if (mayCommit) {
      return SqlError.COMMIT_OUTCOME_UNKNOWN.with(
          "The connection to " + server
              + " ended during a write, which may or may not have been committed.",
          cause);
    }
    return closed.get()
        ? SqlError.CONNECTION_CLOSED.with("The connection is closed.", cause)
        : SqlError.CONNECTION_LOST.with(
            "The connection to %s is lost (%s), and its uncommitted writes with it. Connect again."
                .formatted(server, cause.getMessage()),
            cause);
  }

  /** Does not wait. A cancel that comes late cannot hit the next call. */
  void cancel() {
    if (cancelling.compareAndSet(false, true)) {
      stop(new Call.Stop(key, calls, false));
    }
  }

  private void stop(Call.Stop stop) {
    Thread sender = new Thread(() -> sendApart(stop), "bennu-cancel");
    sender.setDaemon(true);
    sender.start();
  }

  private void sendApart(Call.Stop stop) {
    try (HttpLink other = new HttpLink(route, loginTimeout)) {
      other.post(Call.CODEC.toBytes(stop));
    } catch (IOException | BennuException e) {
      // The server cannot be reached, so the call's own socket must not be waited on either.
      link.close();
    } finally {
      cancelling.set(false);
    }
  }

  boolean isClosed() {
    return closed.get();
  }

  /** If no call is running, the server has ended the session when this returns. */
  void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    if (!turn.tryLock()) {
      stop(new Call.Stop(key, 0, true));
      link.close();
      return;
    }
    try (link) {
      exchange(Call.CODEC.toBytes(new Call.Control(Call.Action.CLOSE, null)), CLOSE_TIMEOUT);
    } catch (IOException e) {
      lost = true;
    } finally {
      turn.unlock();
    }
  }
}
