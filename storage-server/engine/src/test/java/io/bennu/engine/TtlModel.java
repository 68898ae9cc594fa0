package io.bennu.engine;

import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The options that a {@link Model}'s table has had, and when they let a version expire. */
final class TtlModel {
  static final long NEVER = Long.MAX_VALUE;

  /** Options, with the time at which they were set and how many versions had been written by then. */
  private record Setting(TableOptions options, long time, int written) {}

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
    return expiry(timestamp, place, Integer.MAX_VALUE, TableOptions::retention);
  }

  /** Likewise under the TTLs that had been set when the version at another place was written. */
  long rowExpiry(long timestamp, int place, int otherPlace) {
    return expiry(timestamp, place, Math.max(place, otherPlace), TableOptions::retention);
  }

  long cellExpiry(long timestamp, int place, String family) {
    return expiry(timestamp, place, Integer.MAX_VALUE, options -> options.retention(family));
  }

  private long expiry(long timestamp, int place, int known, Function<TableOptions, Retention> of) {
    List<Setting> all = settings.stream().filter(setting -> setting.written <= known).toList();
    long first = NEVER;
    for (int i = 0; i < all.size(); i++) {
      Retention retention = of.apply(all.get(i).options);
      long due = retention.hasTtl() ? Math.max(all.get(i).time, timestamp + retention.ttlMillis()) : NEVER;
      if (i + 1 == all.size() || (place < all.get(i + 1).written && due <= all.get(i + 1).time)) {
        first = Math.min(first, due);
      }
    }
    return first;
  }

  long shortestHistory() {
    return settings.stream().mapToLong(setting -> setting.options.shortestHistoryMillis()).min().orElseThrow();
  }
}
