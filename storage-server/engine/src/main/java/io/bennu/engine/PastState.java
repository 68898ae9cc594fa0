package io.bennu.engine;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Extent;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Timeline;
import io.bennu.exec.CompiledMoment;
import io.bennu.exec.operator.FragmentRunner;
import io.bennu.functions.Call;
import org.jspecify.annotations.Nullable;

/** Reads a table {@link Extent.AsOf as of} a time. */
final class PastState implements PreparedExtent {
  private final Timeline timeline;
  private final Table table;
  private final int plannedVersion;
  private final CompiledMoment time;

  PastState(Timeline timeline, Table table, TableSchema planned, Extent.AsOf extent) {
    this.timeline = timeline;
    this.table = table;
    this.plannedVersion = planned.version();
    this.time = new CompiledMoment(extent.time());
  }

  @Override
  public Bound bind(@Nullable Object[] parameters, long statementBefore) {
    long before = Math.min(statementBefore, time.before(parameters));
    timeline.settleWhole(before);
    return query -> {
      query.access().requireOfTime(table, plannedVersion, before);
      return open(query, before);
    };
  }

  private TableReader open(RunningQuery query, long before) {
    table.tabletsToRead(before);
    Visibility visibility = new Visibility(query.newestCommit(), before);
    return new FragmentRunner() {
      @Override
      public TableScan scan(
          ScanRequest request, KeySelection keys, long rowGoal, @Nullable BlockFilter blocks) {
        return query.read(table, visibility, request, keys, rowGoal, blocks);
      }

      @Override
      public @Nullable TableScan run(Call call, KeySelection keys) {
        return query.run(table, visibility, call, keys);
      }
    };
  }
}
