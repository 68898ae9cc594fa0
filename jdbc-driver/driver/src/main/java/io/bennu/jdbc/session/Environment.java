package io.bennu.jdbc.session;

import io.bennu.api.Change;
import io.bennu.api.PreparedChange;
import io.bennu.api.Store;
import io.bennu.api.plan.Plan;
import io.bennu.jdbc.buffer.Overflow;
import org.jspecify.annotations.Nullable;

/** What all of one session's statements run with. */
record Environment(
    Store store,
    SessionOptions options,
    PlanCache plans,
    SessionUser user,
    SessionClock clock,
    Sequences sequences,
    long mostBuffered) {
  Environment(Store store, SessionOptions options) {
    this(store, options, new SessionUser(store));
  }

  private Environment(Store store, SessionOptions options, SessionUser user) {
    this(
        store,
        options,
        new PlanCache(store, options),
        user,
        new SessionClock(store, options),
        new Sequences(store, user),
        Overflow.mostHeld());
  }

  /** The same session, reading only the versions that are dated below a bound. */
  Environment before(long bound) {
    SessionOptions past = new SessionOptions(
        Math.min(bound, options.before()),
        options.phoenixMode(),
        options.tenant(),
        options.insertIsUpsert(),
        options.remoteZone());
    return new Environment(
        store, past, new PlanCache(store, past), user, clock, sequences, mostBuffered);
  }

  PlanRunner runner(Plan plan) {
    return new PlanRunner(plan, store, sequences);
  }

  /** It is prepared when it first runs, which is where a stale plan is expected to fail. */
  PreparedChange change(Change change) {
    return new PreparedChange() {
      private @Nullable PreparedChange prepared;

      @Override
      public long run(@Nullable Object[] parameters) {
        if (prepared == null) {
          prepared = store.prepare(change);
        }
        return prepared.run(parameters);
      }
    };
  }
}
