package io.bennu.cluster;

import io.bennu.cluster.front.Front;
import io.bennu.cluster.wire.Calls;
import io.bennu.engine.Engine;

/** Opens a cluster's database in this process. */
public final class Fronts {
  private Fronts() {}

  /** Creates the database if the cluster has none. Closing the result leaves the regions open. */
  public static Engine open(Calls calls) {
    return front(calls).engine();
  }

  public static Front front(Calls calls) {
    return new Front(calls);
  }
}
