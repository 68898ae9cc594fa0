package io.bennu.conformance.history;

import java.util.ArrayList;
import java.util.List;

/** Every value that one TTL option has had. */
record Ttl(List<Setting> settings) {
  static final Ttl NONE = new Ttl(List.of(new Setting(Stamp.ALWAYS, Stamp.FOREVER)));

  record Setting(Stamp since, long millis) {}

  long millis() {
    return settings.get(settings.size() - 1).millis;
  }

  Ttl then(Stamp since, long millis) {
    if (millis == millis()) {
      return this;
    }
    List<Setting> more = new ArrayList<>(settings);
    more.add(new Setting(since, millis));
    return new Ttl(more);
  }

  /** Where the delete lies that a write's expiry amounts to. No TTL acts before it is set. */
  Stamp expiry(Stamp written) {
    Stamp expiry = Stamp.NEVER;
    for (Setting setting : settings) {
      boolean later = setting.since.commit() > written.commit();
      if (later && expiry.time() <= setting.since.time()) {
        break;
      }
      expiry = setting.millis == Stamp.FOREVER
          ? Stamp.NEVER
          : new Stamp(Math.max(written.time() + setting.millis, setting.since.time()), 0);
      if (later && expiry.time() <= setting.since.time()) {
        return setting.since;
      }
    }
    return expiry;
  }
}
