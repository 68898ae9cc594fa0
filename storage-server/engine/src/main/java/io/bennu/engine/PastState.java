package io.bennu.engine;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Moment;
import io.bennu.api.scan.TableReader;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Timeline;
import io.bennu.exec.CompiledMoment;
import org.jspecify.annotations.Nullable;

/** Reads a table {@link Extent.AsOf as of} a time. */
final class PastState implements PreparedExtent {
  private final Timeline timeline;
  private final Table table;
  private final int plannedVersion;
  private final CompiledMoment schemaTime;
  private final CompiledMoment rowsTime;

  PastState(Timeline timeline, Table table, TableSchema planned, Extent.AsOf extent) {
    this.timeline = timeline;
    this.table = table;
    this.plannedVersion = planned.version();
    this.schemaTime = new CompiledMoment(extent.time());
    Moment amongRows = extent.time().amongRowsOf(planned);
    this.rowsTime = amongRows.equals(extent.time()) ? schemaTime : new CompiledMoment(amongRows);
  }

  @Override
  public Bound bind(@Nullable Object[] parameters, long statementBefore) {
    long schemaBefore = Math.min(statementBefore, schemaTime.before(parameters));
    long before = rowsTime == schemaTime
        ? schemaBefore
        : Math.min(statementBefore, rowsTime.before(parameters));
    Settling.below(schemaBefore, timeline);
    return query -> {
      query.access().requireOfTime(table, plannedVersion, schemaBefore);
      return open(query, before);
    };
  }

  private TableReader open(RunningQuery query, long before) {
    table.tabletsToRead(before);
    Visibility visibility = new Visibility(query.newestCommit(), before);
    return (request, keys, rowGoal, blocks) ->
        query.read(table, visibility, request, keys, rowGoal, blocks);
  }
}
