package io.bennu.avatica.http;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;

/**
 * A request's body. Memory is taken as its bytes arrive, whatever length was announced, and beyond
 * the first few it comes from what all of a front's sockets share.
 */
final class Body implements AutoCloseable {
  private static final int UNCOUNTED_BYTES = 16 << 10;
  private static final int START_BYTES = 16;

  /** One body at the limit takes up to twice its size while its array grows. */
  private static final int SHARED_LIMITS = 2;

  private final int limit;
  private final AtomicLong shared;
  private final boolean strangers;
  private byte[] bytes = new byte[0];
  private int claimed;
  private @Nullable BennuException refusal;

  /** {@code shared} counts the bytes that the front's bodies hold. */
  Body(int limit, AtomicLong shared) {
    this(limit, shared, false);
  }

  private Body(int limit, AtomicLong shared, boolean strangers) {
    this.limit = limit;
    this.shared = shared;
    this.strangers = strangers;
  }

  /** For one who has not logged in. It takes none of the memory that others may need. */
  static Body ofStranger() {
    return new Body(UNCOUNTED_BYTES, new AtomicLong(), true);
  }

  /** Reads to the end, also of a body that is refused, so that the client gets to hear why. */
  void read(@Nullable HttpEntity entity, IntConsumer progress) throws IOException {
    if (entity == null) {
      return;
    }
    InputStream in = entity.getContent();
    long announced = entity.getContentLength();
    if (announced > limit) {
      keep(in, START_BYTES, progress);
      refuseAsTooLarge();
    } else {
      keep(in, announced < 0 ? limit + 1 : (int) announced, progress);
    }
    if (refusal != null) {
      close();
      byte[] dropped = new byte[UNCOUNTED_BYTES];
      for (int count = in.read(dropped); count >= 0; count = in.read(dropped)) {
        progress.accept(count);
      }
    }
    in.close();
  }

  private void keep(InputStream in, int most, IntConsumer progress) throws IOException {
    int size = 0;
    while (size < most && (size < bytes.length || grow(most))) {
      int count = in.read(bytes, size, bytes.length - size);
      if (count < 0) {
        bytes = Arrays.copyOf(bytes, size);
        return;
      }
      size += count;
      progress.accept(count);
    }
    if (size > limit) {
      refuseAsTooLarge();
    }
  }

  private boolean grow(int most) {
    int capacity = (int) Math.min(most, Math.max(UNCOUNTED_BYTES, 4L * bytes.length));
    if (capacity > UNCOUNTED_BYTES) {
      long total = shared.addAndGet(capacity - claimed);
      claimed = capacity;
      if (total > Math.max((long) SHARED_LIMITS * limit, Runtime.getRuntime().maxMemory() / 6)) {
        refusal = SqlError.OUT_OF_MEMORY.with("Other large requests hold the memory that this one"
            + " needs. Try again, send smaller batches, or raise the server's -Xmx.");
        return false;
      }
    }
    bytes = Arrays.copyOf(bytes, capacity);
    return true;
  }

  private void refuseAsTooLarge() {
    // A client whose server has restarted is a stranger too, and reconnects on this SQLState.
    refusal = strangers
        ? SqlError.CONNECTION_CLOSED.with(
            "Until this host has logged in, a request can be at most %d KB. Connect again."
                .formatted(limit >> 10))
        : SqlError.LIMIT_EXCEEDED.with(
            "A request can be at most %d MB. Send smaller batches, or raise the server's -Xmx."
                .formatted(limit >> 20));
  }

  byte[] bytes() {
    if (refusal != null) {
      throw refusal;
    }
    return bytes;
  }

  byte[] start() {
    return Arrays.copyOf(bytes, Math.min(bytes.length, START_BYTES));
  }

  @Override
  public void close() {
    if (claimed > 0) {
      shared.addAndGet(-claimed);
      claimed = 0;
      bytes = start();
    }
  }
}
