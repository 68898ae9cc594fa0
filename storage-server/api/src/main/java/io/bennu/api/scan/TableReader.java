package io.bennu.api.scan;

import io.bennu.api.key.KeySelection;
import org.jspecify.annotations.Nullable;

/** Reads tables at one snapshot and time bound. Any thread may call it. */
public interface TableReader {
  /**
   * Starts a scan. It holds nothing that needs closing.
   *
   * @param request the same instance for each run of a prepared plan, so that readers can cache by
   *     it
   * @param rowGoal how many rows the caller is likely to take; the first batches are kept that
   *     small
   */
  TableScan scan(
      ScanRequest request, KeySelection keys, long rowGoal, @Nullable BlockFilter blocks);
}
