package io.bennu.exec.expiry;

import io.bennu.api.catalog.Retention;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The TTLs that a table or a family has had. A version expires at the first moment when it is as
 * old as the TTL then in force, so a longer TTL brings nothing back. A TTL that was replaced before
 * a version was committed does not touch it, however early the version is dated. Immutable.
 */
public final class Ttl {
  /** The time of an expiry that does not come. */
  public static final long NEVER = Long.MAX_VALUE;

  public static final Ttl NONE = of(Retention.FOREVER);

  /** A TTL, and the commit and time from which it held. It holds at the next one's time too. */
  private record Period(long commit, long start, long millis) {}

  private final List<Period> periods;

  /** Another option that can end the same versions, or null. */
  private final @Nullable Ttl other;

  private Ttl(List<Period> periods, @Nullable Ttl other) {
    this.periods = periods;
    this.other = other;
  }

  /** A TTL that has always held. */
  static Ttl of(long millis) {
    return new Ttl(List.of(new Period(Long.MIN_VALUE, Long.MIN_VALUE, millis)), null);
  }

  /** With the TTL that a later commit, made at this time, has set. */
  Ttl then(long commit, long time, long millis) {
    if (millis == periods.get(periods.size() - 1).millis) {
      return this;
    }
    List<Period> longer = new ArrayList<>(periods);
    longer.add(new Period(commit, time, millis));
    return new Ttl(List.copyOf(longer), other);
  }

  /** What expires under either of two options, whose changes are all made. */
  Ttl orSooner(Ttl second) {
    if (!isSet() || !second.isSet()) {
      return isSet() ? this : second;
    }
    return new Ttl(periods, other == null ? second : other.orSooner(second));
  }

  /** Whether anything ever expired under it, or will. */
  public boolean isSet() {
    return periods.size() > 1 || periods.get(0).millis != Retention.FOREVER || other != null;
  }

  /** If not, everything up to the {@link #cutoff} has expired, whenever it was committed. */
  public boolean hasChanged() {
    return periods.size() > 1 || (other != null && other.hasChanged());
  }

  /** When a version expires, or {@link #NEVER}. It is never sooner for a greater argument. */
  public long expiresAt(long timestamp, long commit) {
    long own = ownExpiry(timestamp, commit);
    return other == null ? own : Math.min(own, other.expiresAt(timestamp, commit));
  }

  private long ownExpiry(long timestamp, long commit) {
    for (int i = 0; i < periods.size(); i++) {
      Period period = periods.get(i);
      long due = Math.max(period.start, timestamp + Math.min(period.millis, NEVER - timestamp));
      if (i + 1 == periods.size()) {
        return due;
      }
      Period next = periods.get(i + 1);
      if (commit < next.commit && due <= next.start) {
        return due;
      }
    }
    return NEVER;
  }

  /**
   * Whether a version had expired by the time of the next one. A TTL that was set after both, even
   * in the same millisecond, does not part them.
   */
  public boolean lapses(long timestamp, long commit, long nextTimestamp, long nextCommit) {
    long due = expiresAt(timestamp, commit);
    if (due == NEVER || due > nextTimestamp) {
      return false;
    }
    return asOf(Math.max(commit, nextCommit)).expiresAt(timestamp, commit) <= nextTimestamp;
  }

  /** No version that is dated after the result has expired by this time. Negative if none has. */
  public long cutoff(long now) {
    long cutoff = other == null ? -1 : other.cutoff(now);
    for (int i = 0; i < periods.size() && periods.get(i).start <= now; i++) {
      long end = i + 1 < periods.size() ? Math.min(now, periods.get(i + 1).start) : now;
      if (periods.get(i).millis != Retention.FOREVER && end >= 0) {
        cutoff = Math.max(cutoff, end - periods.get(i).millis);
      }
    }
    return cutoff;
  }

  /** Without the TTLs that later commits set. */
  Ttl asOf(long commit) {
    int count = periods.size();
    while (count > 1 && periods.get(count - 1).commit > commit) {
      count--;
    }
    return count == periods.size() && other == null
        ? this
        : new Ttl(periods.subList(0, count), other == null ? null : other.asOf(commit));
  }

  void write(ByteWriter out) {
    out.putCount(periods.size());
    for (Period period : periods) {
      out.putLong(period.commit);
      out.putLong(period.start);
      out.putLong(period.millis);
    }
    out.putBoolean(other != null);
    if (other != null) {
      other.write(out);
    }
  }

  static Ttl read(ByteReader in) {
    return new Ttl(
        in.getList(period -> new Period(period.getLong(), period.getLong(), period.getLong())),
        in.getBoolean() ? read(in) : null);
  }
}
