package io.bennu.cluster;

import io.bennu.api.Database;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.base.Regions;

/** Opens a cluster's database in this process. */
public final class Fronts {
  private Fronts() {}

  /** Creates the database if the cluster has none. Closing the result leaves the regions open. */
  @SuppressWarnings("DoNotCallSuggester")
  public static Database open(Regions regions) {
    throw SqlError.UNSUPPORTED.with("Cannot open " + regions.address() + " yet.");
  }
}
