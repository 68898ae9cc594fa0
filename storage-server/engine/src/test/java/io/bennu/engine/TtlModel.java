package io.bennu.engine;

import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import java.util.ArrayList;
import java.util.List;

/** The options that a {@link Model}'s table has had, and when they let a version expire. */
final class TtlModel {
  /** In place of a family. */
  private static final String ROW = "";

  /**
   * Options, with the time at which they were set and how many versions had been written by then.
   */
  private record Setting(TableOptions options, long time, int written) {
    long ttl(String family) {
      Retention retention =
          family.equals(ROW) ? options.retention() : options.familyRetention().get(family);
      return retention == null ? Retention.FOREVER : retention.ttlMillis();
    }
  }

  private final List<Setting> settings = new ArrayList<>();

  TtlModel copy() {
    TtlModel copy = new TtlModel();
    copy.settings.addAll(settings);
    return copy;
  }

  void set(TableOptions options, long time, int written) {
    settings.add(new Setting(options, settings.isEmpty() ? 0 : time, written));
  }

  /** For the version with this place among all that were written. */
  long rowExpiry(long timestamp, int place) {
    return expiry(timestamp, place, Integer.MAX_VALUE, ROW);
  }

  /** Likewise under the TTLs that had been set when the version at another place was written. */
  long rowExpiry(long timestamp, int place, int otherPlace) {
    return expiry(timestamp, place, Math.max(place, otherPlace), ROW);
  }

  long cellExpiry(long timestamp, int place, String family) {
    return expiry(timestamp, place, Integer.MAX_VALUE, family);
  }

  /** Each TTL gives a date, which stands unless another TTL comes before it or before the write. */
  private long expiry(long timestamp, int place, int known, String family) {
    long ttl = Retention.FOREVER;
    long due = Long.MAX_VALUE;
    for (Setting setting : settings) {
      boolean expired = place < setting.written && due <= setting.time;
      if (setting.written <= known && setting.ttl(family) != ttl && !expired) {
        ttl = setting.ttl(family);
        due = ttl == Retention.FOREVER ? Long.MAX_VALUE : Math.max(setting.time, timestamp + ttl);
      }
    }
    return due;
  }

  long shortestHistory() {
    return settings.stream()
        .mapToLong(setting -> setting.options.familyRetention().values().stream()
            .mapToLong(Retention::historyMillis)
            .reduce(setting.options.retention().historyMillis(), Math::min))
        .min()
        .orElseThrow();
  }
}
