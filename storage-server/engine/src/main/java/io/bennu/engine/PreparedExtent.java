package io.bennu.engine;

import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableReader;
import io.bennu.engine.catalog.Table;
import org.jspecify.annotations.Nullable;

/** A scan of anything but the present, made ready to run many times. */
interface PreparedExtent {
  /**
   * Works out its values for one run, and waits for the commits in flight that it would see. The
   * run has not chosen its commit yet.
   *
   * @param before the bound of the statement's own view
   */
  Bound bind(@Nullable Object[] parameters, long before);

  /** The scan in one run. */
  interface Bound {
    /**
     * Refuses a stale or too old read. The result serves every request with this table and extent,
     * whatever its columns.
     */
    TableReader open(RunningQuery query);
  }

  static PreparedExtent of(Engine engine, Table table, Plan.Scan scan) {
    if (scan.extent() instanceof Extent.Changes || scan.extent() instanceof Extent.ChangePosition) {
      return new ChangeReading(engine, table, scan);
    } else if (scan.extent() instanceof Extent.AsOf asOf) {
      return new PastState(engine.parts().timeline(), table, scan.table(), asOf);
    } else if (scan.extent() instanceof Extent.Period
        || scan.extent() instanceof Extent.AllVersions) {
      return new PastVersions(engine.parts().timeline(), table, scan);
    }
    throw new IllegalArgumentException("no reader for " + scan.extent());
  }
}
