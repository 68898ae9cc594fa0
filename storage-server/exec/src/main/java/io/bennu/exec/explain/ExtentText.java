package io.bennu.exec.explain;

import io.bennu.api.ReadView;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Moment;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.TemporalText;
import io.bennu.exec.CompiledMoment;
import io.bennu.exec.expr.Bindings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which versions a scan reads. */
final class ExtentText {
  private final @Nullable Bindings bindings;

  private ExtentText(@Nullable Bindings bindings) {
    this.bindings = bindings;
  }

  static String of(Plan.Scan scan, long before, @Nullable Bindings bindings) {
    String bound = before == ReadView.UNBOUNDED ? "" : "before " + timestamp(before);
    if (scan.extent().isPresent()) {
      return bound.isEmpty() ? "latest" : bound;
    }
    return new ExtentText(bindings).describe(scan.extent()) + (bound.isEmpty() ? "" : ", " + bound);
  }

  private String describe(Extent extent) {
    if (extent instanceof Extent.AsOf asOf) {
      return "as of " + text(asOf.time());
    } else if (extent instanceof Extent.Changes changes) {
      return changes.recent()
          ? "changes within HISTORY"
          : "changes from "
              + new ExprText(List.of(), bindings).of(changes.start().value());
    } else if (extent instanceof Extent.ChangePosition) {
      return "latest position";
    } else if (extent instanceof Extent.Period period) {
      return "versions from " + text(period.from()) + " to " + text(period.to())
          + (period.closed() ? "" : " exclusive");
    }
    return "all kept versions";
  }

  private String text(Moment time) {
    return bindings == null
        ? new ExprText(List.of(), null).of(time.value())
        : timestamp(new CompiledMoment(time).millis(bindings.parameters()));
  }

  private static String timestamp(long millis) {
    return millis + " (" + TemporalText.format(Instant.ofEpochMilli(millis)) + " UTC)";
  }
}
