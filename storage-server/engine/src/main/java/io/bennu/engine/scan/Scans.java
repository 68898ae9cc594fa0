package io.bennu.engine.scan;

import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.engine.shared.SharedRows;

/** Starts scans. */
public final class Scans {
  private Scans() {}

  public static TableScan start(ScanContext scan, KeySelection keys) {
    SharedRows shared = scan.tablets().shared();
    return shared == null
        ? local(scan, keys)
        : new SharedScan(scan, shared, keys, scan.request().columns());
  }

  /** For a caller that reads any versions and columns of the slices. */
  static TableScan whole(ScanContext scan, KeySelection keys) {
    SharedRows shared = scan.tablets().shared();
    if (shared != null
        && keys instanceof KeySelection.Points points
        && !ShuffledPoints.ascend(points.keys())) {
      return new ShuffledPoints(scan, points.keys());
    }
    return shared == null ? local(scan, keys) : new SharedScan(scan, shared, keys, null);
  }

  private static TableScan local(ScanContext scan, KeySelection keys) {
    if (keys instanceof KeySelection.Points points) {
      return new PointScan(scan, points.keys());
    }
    KeySelection.Ranges ranges = (KeySelection.Ranges) keys;
    return scan.request().direction() == Plan.Direction.ANY
        ? new UnorderedScan(scan, ranges)
        : new OrderedScan(scan, ranges);
  }
}
