package io.bennu.engine.scan;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one scan reads, and at which moment.
 *
 * @param waste is told how many nanoseconds reading a tablet lost to its not being compacted
 * @param admission decides which of the pages that it fetches are cached
 * @param longRows is told the size of a batch of long rows before it is read, and may wait for room
 */
public record ScanContext(
    ScanRequest request,
    Tablets tablets,
    RowKeys rowKeys,
    Visibility visibility,
    long rowGoal,
    @Nullable BlockFilter blocks,
    ObjLongConsumer<Tablet> waste,
    Admission admission,
    LongConsumer longRows) {
  /** For a scan whose caller bounds its own memory. */
  public ScanContext(
      ScanRequest request,
      Tablets tablets,
      RowKeys rowKeys,
      Visibility visibility,
      long rowGoal,
      @Nullable BlockFilter blocks,
      ObjLongConsumer<Tablet> waste,
      Admission admission) {
    this(request, tablets, rowKeys, visibility, rowGoal, blocks, waste, admission, bytes -> {});
  }

  boolean reverse() {
    return request.direction() == Plan.Direction.REVERSE;
  }
}
