package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.plan.Plan;

/** What all of one session's statements run with. */
record Environment(Store store, SessionOptions options, PlanCache plans, Sequences sequences) {
  Environment(Store store, SessionOptions options) {
    this(store, options, new PlanCache(store, options), new Sequences(store));
  }

  PlanRunner runner(Plan plan) {
    return new PlanRunner(plan, store, sequences);
  }
}
