package io.bennu.api.catalog;

import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Turns the values of a ROW_TIMESTAMP key into timestamps. A date is a reading of the clocks in the
 * key's zone, and a later one never has an earlier timestamp: one that the clocks skip is the
 * moment of the change, and one that comes twice is its second coming, so that no row expires
 * early. Any thread may use it.
 */
public final class KeyClock {
  /** The keys from {@code from} and below {@code to} are all this far ahead of their timestamps. */
  private record Season(long from, long to, long offset) {}

  private final ZoneRules rules;

  /** The last one met. Threads may race for it, since any will do. */
  private Season season = new Season(0, 0, 0);

  private KeyClock(ZoneId zone) {
    this.rules = zone.getRules();
  }

  /** For a column that is {@link RowTimestamps#marks marked}. */
  public static KeyClock of(Column column) {
    return new KeyClock(RowTimestamps.zone(column));
  }

  /** Whether its answers rest on the JVM's zone rules, which an update may revise. */
  public boolean hasRevisableRules() {
    return !rules.isFixedOffset();
  }

  /** The value in milliseconds, as if in UTC. */
  static long key(Vector values, int position) {
    return values instanceof BytesVector bytes
        ? StoredForm.timestampMillis(bytes.data(), bytes.start(position))
        : ((LongVector) values).values()[position];
  }

  /** The timestamp of a row with this value of the column. Keys before 1970 all have 0. */
  public long timestamp(Vector values, int position) {
    return Math.max(0, millis(key(values, position)));
  }

  /** The epoch milliseconds of a key. */
  long millis(long key) {
    Season known = season;
    if (key < known.from || key >= known.to) {
      LocalDateTime local = LocalDateTime.ofInstant(Instant.ofEpochMilli(key), ZoneOffset.UTC);
      ZoneOffsetTransition change = rules.getTransition(local);
      if (change != null && change.isGap()) {
        return change.getInstant().toEpochMilli();
      }
      known = seasonAt(
          local.toInstant(change == null ? rules.getOffset(local) : change.getOffsetAfter()));
      season = known;
    }
    return shifted(key, -known.offset);
  }

  private Season seasonAt(Instant time) {
    long offset = millis(rules.getOffset(time));
    ZoneOffsetTransition start = rules.previousTransition(time.plusMillis(1));
    ZoneOffsetTransition end = rules.nextTransition(time);
    return new Season(
        start == null ? Long.MIN_VALUE : keyAt(start, offset),
        end == null ? Long.MAX_VALUE : keyAt(end, Math.min(offset, millis(end.getOffsetAfter()))),
        offset);
  }

  /** It may lie beyond the dates that a long holds. */
  private static long keyAt(ZoneOffsetTransition change, long offset) {
    return change.toEpochSecond() >= Long.MAX_VALUE / 1000
        ? Long.MAX_VALUE
        : shifted(change.getInstant().toEpochMilli(), offset);
  }

  /** No key below this has the timestamp or a later one. */
  public long firstKey(long timestamp) {
    return timestamp <= 0
        ? Long.MIN_VALUE
        : shifted(timestamp, Math.min(offsetAt(timestamp - 1), offsetAt(timestamp)));
  }

  /** No key above this has the timestamp or an earlier one. */
  public long lastKey(long timestamp) {
    return timestamp == Long.MAX_VALUE ? timestamp : shifted(timestamp, offsetAt(timestamp));
  }

  /** Stops at the ends of a long. */
  private static long shifted(long millis, long by) {
    return by > 0
        ? Math.min(millis, Long.MAX_VALUE - by) + by
        : Math.max(millis, Long.MIN_VALUE - by) + by;
  }

  private long offsetAt(long timestamp) {
    return millis(rules.getOffset(Instant.ofEpochMilli(timestamp)));
  }

  private static long millis(ZoneOffset offset) {
    return 1000L * offset.getTotalSeconds();
  }
}
