package io.bennu.engine.scan;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one scan reads, and at which moment.
 *
 * @param waste is told how many nanoseconds reading a tablet lost to its not being compacted
 * @param admission decides which of the pages that it fetches are cached
 */
public record ScanContext(
    ScanRequest request,
    Tablets tablets,
    RowKeys rowKeys,
    Visibility visibility,
    long rowGoal,
    @Nullable BlockFilter blocks,
    ObjLongConsumer<Tablet> waste,
    Admission admission) {
  boolean reverse() {
    return request.direction() == Plan.Direction.REVERSE;
  }
}
