package io.bennu.cluster.door;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.rpc.Mailbox;
import io.bennu.rpc.client.Carrier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries a hosted session's bytes in requests to the door. A request's reply mostly brings the
 * answer, so a statement takes one round trip. Like a socket, it ignores interrupts.
 */
final class DoorCarrier extends InputStream implements Carrier {
  /** A process that ends right after closing should leave no locks behind. */
  private static final long GOODBYE_MILLIS = 1_000;

  private static final byte[] NOTHING = {};

  private final DoorCalls door;
  private final Runnable onClose;
  private final Queue<ByteArrayInputStream> unread = new ArrayDeque<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Future<?> beats = Background.every(HostedSessions.BEAT, () -> tell(Step.TOUCH));
  private volatile @Nullable UUID id;
  private volatile @Nullable CompletableFuture<?> awaited;
  private volatile @Nullable IOException failure;
  private long sent;
  private long received;
  private boolean ended;

  /** The action runs when it is first closed. */
  DoorCarrier(DoorCalls door, Runnable onClose) {
    this.door = door;
    this.onClose = onClose;
  }

  @Override
  public void connect() throws IOException {
    id = await(() -> Ids.read(door.call(Step.OPEN, out -> {})));
  }

  /**
   * The bytes of a call that fails may have arrived, and may have been a commit. So, as on a
   * socket, it is the next call that fails.
   */
  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    requireWhole();
    if (ended) {
      return;
    }
    try {
      for (int at = from; at < from + length; at += Mailbox.MAX_DELIVERY) {
        exchange(bytes, at, Math.min(from + length, at + Mailbox.MAX_DELIVERY));
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  @Override
  public InputStream input() {
    return this;
  }

  @Override
  public int read() throws IOException {
    return next().read();
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    return next().read(into, from, length);
  }

  private InputStream next() throws IOException {
    if (!unread.isEmpty() && unread.element().available() == 0) {
      unread.remove();
    }
    if (unread.isEmpty() && !ended) {
      exchange(NOTHING, 0, 0);
    }
    return unread.isEmpty() ? InputStream.nullInputStream() : unread.element();
  }

  /** Returns once the server has the bytes or, if there are none, once it has given some. */
  private void exchange(byte[] bytes, int from, int to) throws IOException {
    ByteWriter piece = new ByteWriter(to - from + Integer.BYTES + 1);
    piece.putCount(to - from);
    piece.put(bytes, from, to);
    long target = sent + to - from;
    await(() -> {
      Pace pace = new Pace();
      while (!ended && !closed.get() && (from < to ? sent < target : unread.isEmpty())) {
        exchangeOnce(piece, pace.next());
      }
      return piece;
    });
  }

  private void exchangeOnce(ByteWriter piece, boolean wait) {
    ByteReader reply = door.call(Step.EXCHANGE, out -> {
      Ids.write(requireNonNull(id), out);
      out.putLong(sent);
      out.putLong(received);
      out.putBoolean(wait);
      out.put(piece.array(), 0, piece.size());
    });
    sent = reply.getLong();
    ended = reply.getBoolean();
    int count = reply.getCount();
    if (count > 0) {
      unread.add(new ByteArrayInputStream(reply.array(), reply.skip(count), count));
      received += count;
    }
  }

  /** The work has a thread of its own, so that closing need not wait for a region. */
  private <T> T await(Supplier<T> work) throws IOException {
    requireWhole();
    CompletableFuture<T> call = Background.start(work);
    awaited = call;
    try {
      requireWhole();
      T result = call.join();
      requireWhole();
      return result;
    } catch (CompletionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw new IOException(cause.getMessage(), cause);
    } finally {
      awaited = null;
    }
  }

  private void requireWhole() throws IOException {
    IOException known = failure;
    if (known != null) {
      throw known;
    }
  }

  private void tell(Step step) {
    UUID known = id;
    try {
      if (known != null) {
        door.call(step, out -> Ids.write(known, out));
      }
    } catch (BennuException ignored) {
      // The session's next call finds out, and a server that hears nothing ends it.
    }
  }

  @Override
  public Carrier another() {
    return new DoorCarrier(door, () -> {});
  }

  @Override
  public void close() {
    boolean broken = failure != null;
    IOException reason = new IOException("The connection was closed");
    failure = reason;
    if (closed.getAndSet(true)) {
      return;
    }
    beats.cancel(false);
    CompletableFuture<?> call = awaited;
    if (call != null) {
      call.completeExceptionally(reason);
    }
    CompletableFuture.runAsync(() -> tell(Step.CLOSE), Background.THREADS)
        .completeOnTimeout(null, broken ? 0 : GOODBYE_MILLIS, TimeUnit.MILLISECONDS)
        .whenComplete((told, failed) -> onClose.run())
        .join();
  }
}
