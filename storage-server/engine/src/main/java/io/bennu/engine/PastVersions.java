package io.bennu.engine;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableReader;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Life;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.scan.VersionListing;
import io.bennu.engine.scan.VersionScan;
import io.bennu.engine.tablet.Tablets;
import io.bennu.exec.CompiledMoment;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the versions of a table's rows: those of a {@link Extent.Period period}, or all. */
final class PastVersions implements PreparedExtent {
  private record Period(CompiledMoment from, CompiledMoment to, boolean closed) {}

  private final Timeline timeline;
  private final Table table;
  private final int plannedVersion;
  private final List<Column> dynamic;

  /** Null for all versions. */
  private final @Nullable Period period;

  PastVersions(Timeline timeline, Table table, Plan.Scan scan) {
    TableSchema planned = scan.table();
    this.timeline = timeline;
    this.table = table;
    this.plannedVersion = planned.version();
    this.period = scan.extent() instanceof Extent.Period given
        ? new Period(
            new CompiledMoment(given.from()), new CompiledMoment(given.to()), given.closed())
        : null;
    this.dynamic =
        scan.columns().stream().filter(VersionListing::isOfDynamicCell).toList();
    TableSchema today = table.definition().current();
    if (today.options().raw() || Cells.isCells(planned)) {
      throw SqlError.UNSUPPORTED.with(
          "FOR SYSTEM_TIME lists the versions of a SQL table's rows. For those of the cells of %s, read TABLE(CELLS('%s'))."
              .formatted(table.name(), table.name()));
    }
    for (Column column : dynamic) {
      // Where keys date rows, the column that took a cell over has its whole past.
      if (table.isRowTimestamped()
          && today.findColumn(column.family(), column.name()).isPresent()) {
        throw SqlError.UNSUPPORTED.with(
            "%s.%s is now a declared column of %s. List its versions without CurrentSCN."
                .formatted(column.family(), column.name(), table.name()));
      }
    }
  }

  @Override
  public Bound bind(@Nullable Object[] parameters, long before) {
    if (period == null) {
      return query -> open(query, -1, Long.MAX_VALUE);
    }
    long first = period.from.before(parameters) - 1;
    long last = period.to.before(parameters) - (period.closed ? 1 : 2);
    timeline.settleWhole(last + 1);
    return query -> open(query, first, last);
  }

  private TableReader open(RunningQuery query, long first, long last) {
    query.requireReadable(table, plannedVersion);
    Visibility view = view(query, last);
    Table newest = table.atCommit(view.commit());
    newest.tabletsToRead(view.before());
    List<VersionListing> listings = new ArrayList<>();
    Life life = first <= last ? Life.at(newest, view.commit(), view.before()) : null;
    for (; life != null && life.end() > first && isKept(life); life = life.previous()) {
      if (life.began() <= last) {
        listings.add(0, listing(life, query, first, last));
      }
    }
    return (request, keys, rowGoal, blocks) -> {
      query.noteRead(newest, keys);
      return new VersionScan(listings, request, keys, rowGoal, query.admission());
    };
  }

  /** What the statement sees of the table, in a listing that ends at this timestamp. */
  private Visibility view(RunningQuery query, long last) {
    Visibility own = query.visibility();
    long before = period == null ? own.before() : Math.min(own.before() - 1, last) + 1;
    return new Visibility(
        query.seenIn(table.atCommit(own.commit()), own.commit(), before), own.before());
  }

  /** ALL leaves out the rows that a TRUNCATE or DROP removed, once they are past their HISTORY. */
  private boolean isKept(Life life) {
    return period != null
        || life.end() == Ttl.NEVER
        || timeline.clock().nowMillis() - CommitClock.millisOf(life.lastCommit() + 1)
            < life.table().definition().current().options().widestRetention().historyMillis();
  }

  private Tablets tablets(Table of, long first) {
    return period == null ? of.tablets() : of.tabletsToRead(first + 1);
  }

  private VersionListing listing(Life life, RunningQuery query, long first, long last) {
    Table of = life.table();
    long earliest = Math.max(first, life.began());
    Tablets tablets = tablets(of, earliest)
        .readBefore(life.end() == Ttl.NEVER ? view(query, last).before() : ReadView.UNBOUNDED);
    Map<String, VersionListing.Companion> companions = new HashMap<>();
    Map<String, Definition> rules = new HashMap<>();
    for (Column column : dynamic) {
      Table cells = of.companion(column.family());
      rules.computeIfAbsent(
          column.family(),
          family -> cells == null ? of.definition().ofCompanion(family, 0) : cells.definition());
      if (cells != null) {
        cells.tabletsToRead(query.visibility().before());
        companions.put(
            column.family(),
            new VersionListing.Companion(
                cells, tablets(cells, earliest).readBefore(query.visibility().before())));
      }
    }
    // Read after the tablets, so that they account for every compaction that made those.
    long now = timeline.clock().nowMillis();
    // A key dates its row for good, so no state lies within the millisecond of the end.
    boolean endsBefore = of.isRowTimestamped() && life.end() != Ttl.NEVER;
    return new VersionListing(
        life,
        of.definition(),
        of.rowKeys(),
        tablets,
        companions,
        rules.values(),
        now,
        // As AS OF does, it sees what was dated into this life after it had ended.
        query.judged(of, view(query, last)),
        first,
        Math.min(last, endsBefore ? life.end() - 1 : life.end()),
        period == null);
  }
}
