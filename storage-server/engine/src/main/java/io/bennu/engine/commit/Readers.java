package io.bennu.engine.commit;

import io.bennu.api.Snapshot;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.catalog.LateCommits;
import io.bennu.engine.catalog.Table;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The reads that are open, so that compaction keeps what they need: the versions that their commit
 * sees, and the blobs of every tablet that was current since they began.
 */
public final class Readers {
  private final Timeline timeline;
  private final LateCommits lateCommits;
  private final Set<Pins> sessions = ConcurrentHashMap.newKeySet();
  private final AtomicLong epoch = new AtomicLong();
  private final AtomicLong lastSessionId = new AtomicLong();

  public Readers(Timeline timeline, LateCommits lateCommits) {
    this.lateCommits = lateCommits;
    this.timeline = timeline;
  }

  public Pins newSession() {
    return newSession(() -> false);
  }

  /** One for a part of another session's call, which is cancelled when that is. */
  public Pins newSession(BooleanSupplier callCancelled) {
    Pins pins = new Pins(callCancelled);
    sessions.add(pins);
    return pins;
  }

  /** No read that is open, or starts later, is older than this commit. */
  public long oldestCommit() {
    return lateCommits.oldestSeen(oldest(timeline.published(), pin -> pin.commit));
  }

  /**
   * Call after replacing a tablet. Its blobs are free once {@link #oldestEpoch} reaches the result.
   */
  public long nextEpoch() {
    return epoch.incrementAndGet();
  }

  public long oldestEpoch() {
    return oldest(epoch.get(), pin -> pin.since);
  }

  /** As {@link Pins#count}, for all sessions and the database's own work. */
  public int count(boolean cursors) {
    return sessions.stream().mapToInt(pins -> pins.count(cursors)).sum();
  }

  private long oldest(long now, ToLongFunction<Pin> age) {
    long oldest = now;
    for (Pins pins : sessions) {
      oldest = Math.min(oldest, pins.oldest(age));
    }
    return oldest;
  }

  /** One session's pins. Sessions do not contend with each other. */
  public final class Pins {
    private final long id = lastSessionId.incrementAndGet();
    private final BooleanSupplier callCancelled;
    private @Nullable Pin first;
    private long seenEarly;
    private Runnable guard = () -> {};
    private volatile boolean cancelled;
    private volatile boolean working;
    private volatile long lastWorkNanos = System.nanoTime();

    private Pins(BooleanSupplier callCancelled) {
      this.callCancelled = callCancelled;
    }

    /** It throws if the accounts have changed so that the running commit must not be made. */
    public void setGuard(Runnable guard) {
      this.guard = guard;
    }

    public void askGuard() {
      guard.run();
    }

    /** Whether the session's running call is to stop. Any thread may set it. */
    public void setCancelled(boolean on) {
      cancelled = on;
    }

    public boolean isCancelled() {
      return cancelled || callCancelled.getAsBoolean();
    }

    /**
     * Tells when the holder of a table's lock starts and ends a call, so that it keeps the lock.
     */
    public void setWorking(boolean on) {
      lastWorkNanos = System.nanoTime();
      working = on;
    }

    /** How long it has not been working, counted from this time at the earliest. */
    public long idleNanos(long since) {
      long now = System.nanoTime();
      return working ? 0 : Math.min(now - since, now - lastWorkNanos);
    }

    /** Unique among the sessions of this process's engine. */
    public long id() {
      return id;
    }

    /** A snapshot: it holds back versions only. */
    public Pin pinVersions() {
      timeline.catchUp();
      return pinNewest(null);
    }

    /** A snapshot that also remembers what is read under it. */
    public Pin pinSerializable() {
      timeline.catchUp();
      return pinNewest(new ReadSet());
    }

    /** A snapshot of the newest commit that this process has heard of. */
    public Pin pinKnown() {
      return pinNewest(null);
    }

    private synchronized Pin pinNewest(@Nullable ReadSet reads) {
      return link(new Pin(this, newest(), now(), Long.MAX_VALUE, reads));
    }

    /** A cursor, at the commit of a snapshot that is open or else at the newest. */
    public Pin pinTablets(@Nullable Pin snapshot) {
      if (snapshot == null) {
        timeline.catchUp();
      }
      synchronized (this) {
        return link(
            snapshot == null
                ? new Pin(this, newest(), Pin.UNTIMED, epoch.get(), null)
                : new Pin(this, snapshot.commit(), snapshot.millis(), epoch.get(), snapshot.reads));
      }
    }

    private long now() {
      return timeline.clock().fence();
    }

    private long newest() {
      return Math.max(seenEarly, timeline.published());
    }

    /**
     * Lets the session's later reads see up to a commit that is applied and may not be published,
     * or with 0 no longer. Returns the commit that was given last.
     */
    synchronized long seeEarly(long commit) {
      long last = seenEarly;
      seenEarly = commit;
      return last;
    }

    private Pin link(Pin pin) {
      pin.next = first;
      if (first != null) {
        first.previous = pin;
      }
      first = pin;
      return pin;
    }

    private synchronized void unlink(Pin pin) {
      if (pin.closed) {
        return;
      }
      pin.closed = true;
      if (pin.previous == null) {
        first = pin.next;
      } else {
        pin.previous.next = pin.next;
      }
      if (pin.next != null) {
        pin.next.previous = pin.previous;
      }
    }

    private synchronized long oldest(ToLongFunction<Pin> age) {
      long oldest = Long.MAX_VALUE;
      for (Pin pin = first; pin != null; pin = pin.next) {
        oldest = Math.min(oldest, age.applyAsLong(pin));
      }
      return oldest;
    }

    /** How many cursors, or else snapshots, are open. */
    public synchronized int count(boolean cursors) {
      int count = 0;
      for (Pin pin = first; pin != null; pin = pin.next) {
        count += (pin.since != Long.MAX_VALUE) == cursors ? 1 : 0;
      }
      return count;
    }

    /** Releases every pin of the session. */
    public void close() {
      sessions.remove(this);
    }
  }

  /** One open read. */
  public static final class Pin implements Snapshot {
    private static final long UNTIMED = -1;

    private final Pins owner;
    private final long commit;
    private final long since;
    private final @Nullable ReadSet reads;
    private @Nullable Pin previous;
    private @Nullable Pin next;
    private long millis;
    private boolean closed;

    private Pin(Pins owner, long commit, long millis, long since, @Nullable ReadSet reads) {
      this.owner = owner;
      this.commit = commit;
      this.millis = millis;
      this.since = since;
      this.reads = reads;
    }

    /** Call for each scan under the pin, with the keys that it may visit. Any thread may. */
    public void noteRead(Table table, KeySelection keys) {
      if (reads != null) {
        reads.add(table, keys);
      }
    }

    public boolean isSerializable() {
      return reads != null;
    }

    /** Refuses if a later commit wrote what was read under the pin. Needs the commit lock. */
    void requireReadsUnchanged() {
      if (reads == null) {
        throw SqlError.BAD_TRANSACTION_STATE.with(
            "Only a serializable snapshot remembers what was read under it.");
      }
      reads.requireUnchangedSince(commit());
    }

    /**
     * The time at which it judges expiry. A snapshot's is when it was taken; a cursor without one
     * reads the clock only when it is first asked.
     */
    public long millis() {
      synchronized (owner) {
        millis = millis == UNTIMED ? owner.now() : millis;
        return millis;
      }
    }

    public long commit() {
      if (closed) {
        throw SqlError.BAD_TRANSACTION_STATE.with("The snapshot is closed.");
      }
      return commit;
    }

    @Override
    public void close() {
      owner.unlink(this);
    }
  }
}
