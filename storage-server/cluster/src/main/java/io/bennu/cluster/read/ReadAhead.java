package io.bennu.cluster.read;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.wire.FanOut;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the parts of one scan ahead of their readers, in many regions at once. It keeps about one
 * reply for each part that it has started. A scan that is likely to end early starts no other part
 * until it has proved long. A failure is kept until its place is reached. Any thread may call it.
 */
public final class ReadAhead<T> {
  /** The round trips that read one part. One thread at a time. */
  public interface Trips<T> {
    boolean isDone();

    Reply<T> trip();
  }

  /** What one round trip gave, which may be nothing. */
  public record Reply<T>(List<T> items, long rows, long bytes) {}

  /** Of the parts that are read at once, beside buckets that are merged. */
  private static final int MAX_PARTS = 128;

  private static final int BYTES_AHEAD = 32 << 20;
  private static final int LEAST_REPLY_BYTES = 64 << 10;
  private static final int MOST_REPLY_BYTES = 1 << 20;
  private static final long POLL_MILLIS = 20;

  private final IntFunction<Trips<T>> opener;
  private final long rowGoal;
  private final boolean together;
  private final BooleanSupplier stopped;
  private final int count;

  /** Those that were started, and have no reader yet. This monitor guards all that changes. */
  private final Map<Integer, Part> waiting = new HashMap<>();

  private final BitSet started = new BitSet();
  private long largestReply;
  private long rowsTaken;
  private int tripsTaken;

  /**
   * @param rowGoal how many rows are likely to be taken
   * @param together whether every part is needed for the first row
   * @param stopped whether no more is wanted; a wait then ends as cancelled
   */
  public ReadAhead(
      int count,
      IntFunction<Trips<T>> opener,
      long rowGoal,
      boolean together,
      BooleanSupplier stopped) {
    this.count = count;
    this.opener = opener;
    this.rowGoal = rowGoal;
    this.together = together;
    this.stopped = stopped;
  }

  /** How large a reply should be in a scan of so many parts. */
  public static int replyBytes(int parts) {
    return Math.max(
        LEAST_REPLY_BYTES,
        Math.min(MOST_REPLY_BYTES, BYTES_AHEAD / 2 / Math.min(MAX_PARTS, Math.max(1, parts))));
  }

  /** A part's items from its start, and then null, for one thread at a time. */
  public Supplier<@Nullable T> open(int index) {
    List<Part> toFill = new ArrayList<>();
    Part part;
    synchronized (this) {
      Part known = waiting.remove(index);
      part = known != null ? known : new Part(index);
      started.set(index);
      if (together) {
        startAfter(index, toFill);
      }
    }
    fill(toFill);
    return part;
  }

  private void fill(List<Part> claimed) {
    claimed.forEach(part -> FanOut.THREADS.execute(part::fill));
  }

  /** Whether the first trips have not met the goal. */
  private boolean isLong() {
    return rowGoal == Long.MAX_VALUE || tripsTaken > (together ? 2 * count : 1);
  }

  /** Starts the parts that follow one, as far as they are likely to be read and have room. */
  private void startAfter(int index, List<Part> toFill) {
    long width =
        together ? count : Math.min(MAX_PARTS, BYTES_AHEAD / Math.max(1, 2 * largestReply));
    if (!together && rowGoal != Long.MAX_VALUE) {
      width = Math.min(width, isLong() ? 1L << Math.min(tripsTaken - 1, Short.SIZE) : 0);
    }
    for (int next = started.nextClearBit(index);
        next < count && next <= index + width;
        next = started.nextClearBit(next)) {
      started.set(next);
      Part part = new Part(next);
      waiting.put(next, part);
      part.claimIfWanted(toFill);
    }
  }

  private final class Part implements Supplier<@Nullable T> {
    private final int index;
    private final Trips<T> trips;
    private final Deque<Reply<T>> replies = new ArrayDeque<>();
    private long heldRows;
    private long heldBytes;
    private boolean busy;
    private boolean done;
    private @Nullable Throwable failure;
    private Iterator<T> items = Collections.emptyIterator();

    Part(int index) {
      this.index = index;
      this.trips = opener.apply(index);
      this.done = trips.isDone();
    }

    private boolean wantsMore() {
      return !done
          && heldBytes < replyBytes(count) / 2
          && heldRows < Math.max(rowGoal, rowsTaken)
          && !stopped.getAsBoolean();
    }

    void claimIfWanted(List<Part> toFill) {
      if (!busy && wantsMore()) {
        busy = true;
        toFill.add(this);
      }
    }

    /** The part must be busy for this thread. Returns whether it stays so. */
    private boolean fetch(boolean ahead) {
      Reply<T> reply = null;
      Throwable thrown = null;
      try {
        reply = trips.trip();
      } catch (RuntimeException | Error e) {
        thrown = e;
      }
      synchronized (ReadAhead.this) {
        failure = thrown;
        done = reply == null || trips.isDone();
        if (reply != null) {
          replies.add(reply);
          heldRows += reply.rows;
          heldBytes += reply.bytes;
          largestReply = Math.max(largestReply, reply.bytes);
        }
        busy = ahead && wantsMore();
        ReadAhead.this.notifyAll();
        return busy;
      }
    }

    private void fill() {
      for (boolean more = true; more; ) {
        more = fetch(true);
      }
    }

    @Override
    public @Nullable T get() {
      while (!items.hasNext()) {
        List<Part> toFill = new ArrayList<>();
        boolean fetches = false;
        synchronized (ReadAhead.this) {
          if (stopped.getAsBoolean()) {
            throw cancelled();
          } else if (!replies.isEmpty()) {
            take(toFill);
          } else if (done) {
            return end();
          } else {
            startAfter(index, toFill);
            fetches = !busy;
            if (busy && toFill.isEmpty()) {
              await();
            }
            busy |= fetches;
          }
        }
        ReadAhead.this.fill(toFill);
        if (fetches) {
          fetch(false);
        }
      }
      return items.next();
    }

    private void take(List<Part> toFill) {
      Reply<T> reply = replies.remove();
      heldRows -= reply.rows;
      heldBytes -= reply.bytes;
      rowsTaken += reply.rows;
      tripsTaken++;
      items = reply.items.iterator();
      // Rows that just meet the goal are most likely the last to be taken.
      if (isLong() && (rowsTaken < rowGoal || rowsTaken - reply.rows >= rowGoal)) {
        claimIfWanted(toFill);
        startAfter(index, toFill);
      }
    }

    private @Nullable T end() {
      if (failure instanceof Error error) {
        throw error;
      } else if (failure instanceof RuntimeException exception) {
        throw exception;
      }
      return null;
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Its caller is.
  private void await() {
    try {
      wait(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancelled();
    }
  }

  private static BennuException cancelled() {
    return SqlError.CANCELLED.with("The statement was cancelled.");
  }
}
