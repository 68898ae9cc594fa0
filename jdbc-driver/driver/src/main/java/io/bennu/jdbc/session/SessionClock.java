package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.admin.SightRequest;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Keeps a store told of one session's time zone, which follows the JVM's. */
final class SessionClock {
  private final Store store;
  private final SessionOptions options;
  private @Nullable ZoneId told;

  SessionClock(Store store, SessionOptions options) {
    this.store = store;
    this.options = options;
  }

  /** Call before a statement for which the store may run SQL of its own. */
  void tellStore() {
    ZoneId zone = options.zone();
    if (!zone.equals(told)) {
      store.administer(new SightRequest.SetClock(zone.getId(), options.phoenixMode()));
      told = zone;
    }
  }
}
