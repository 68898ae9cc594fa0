package io.bennu.cluster.upkeep;

import io.bennu.api.error.BennuException;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.CellDecoder;
import io.bennu.cluster.row.Markers;
import io.bennu.cluster.row.RowCells;
import io.bennu.engine.block.Version;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.Pruning;
import io.bennu.engine.shared.Horizons;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Applies retention in one compaction of a region's markers. It judges each row whole, as of one
 * commit, and changes only the markers that the compaction alone has. One thread.
 */
final class RegionRetention implements AutoCloseable {
  /**
   * What a compaction goes by. Every write that the table's horizon of then did not stop is
   * committed by the cut, and the definition is that of the cut.
   */
  record Basis(Front front, Table table, Pruning pruning, long oldestRead, long cut) {
    static Basis of(Front front, Table table, long oldestRead, boolean dropsExpired) {
      while (true) {
        Definition definition = table.definition();
        Pruning pruning = new Pruning(table, oldestRead, dropsExpired);
        front.catchUp();
        long cut = front.published();
        if (table.definition().equals(definition)) {
          return new Basis(front, table, pruning, oldestRead, cut);
        }
      }
    }
  }

  private final Region region;
  private final String family;
  private final Rewrite.Scope scope;
  private final Basis basis;
  private final Pruning pruning;
  private final Outcomes outcomes;
  private final Patience patience;
  private final CellDecoder decoder = new CellDecoder();
  private @Nullable RowCells stored;
  private boolean dropped;
  private long lostPosition;

  /** The row with the latest write that is past the feed's reach, and that write's position. */
  private byte @Nullable [] lastExpiredRow;

  private long lastExpiredPosition;

  RegionRetention(
      Region region,
      String family,
      Rewrite.Scope scope,
      Basis basis,
      Outcomes outcomes,
      Patience patience) {
    this.region = region;
    this.family = family;
    this.scope = scope;
    this.basis = basis;
    this.pruning = basis.pruning;
    this.outcomes = outcomes;
    this.patience = patience;
    this.lostPosition = basis.table.tablets().horizons().position();
  }

  /** As {@link Rewrite#row}. */
  List<Cell> apply(List<Cell> cells) {
    CommittedRow own = upToCut(cells, Markers::commit);
    noteExpired(own);
    if (pruning.judge(own.versions(), Set.of()) == null) {
      return cells;
    }
    List<Cell> all = stored(cells.get(0).row());
    if (all == null) {
      return scope == Rewrite.Scope.ALL_FILES ? shorten(cells, own) : cells;
    }
    CommittedRow whole = whole(all);
    Pruning.Rests rests =
        whole == null ? null : pruning.judge(whole.versions(), fixed(whole, cells));
    if (whole == null || rests == null) {
      return cells;
    }
    noteLost(whole);
    return reduce(cells, whole, rests);
  }

  /** The versions that this compaction cannot change. */
  private Set<Version> fixed(CommittedRow whole, List<Cell> cells) {
    Map<Long, Cell> own = Markers.byTransaction(cells);
    Set<Version> fixed = new HashSet<>();
    for (CommittedRow.Part part : whole.parts()) {
      if (!isOnlyHere(part.marker(), own.get(part.marker().timestamp()))) {
        fixed.addAll(whole.versions().subList(part.from(), part.to()));
      }
    }
    return fixed;
  }

  /** For a row that cannot be read whole, which would otherwise only grow. */
  private List<Cell> shorten(List<Cell> cells, CommittedRow own) {
    Pruning.Rests rests = pruning.judgeSome(own.versions());
    if (rests == null) {
      return cells;
    }
    for (CommittedRow.Part part : own.parts()) {
      if (basis.table.definition().isNamed() && part.commit() <= pruning.lastExpiredCommit()) {
        lostPosition = Math.max(lostPosition, part.position());
      }
    }
    return reduce(cells, own, rests);
  }

  private List<Cell> reduce(List<Cell> cells, CommittedRow judged, Pruning.Rests rests) {
    Map<Long, Cell> kept = Markers.byTransaction(cells);
    for (CommittedRow.Part part : judged.parts()) {
      List<@Nullable Version> left = rests.versions().subList(part.from(), part.to());
      if (!left.equals(judged.versions().subList(part.from(), part.to()))) {
        kept.compute(part.marker().timestamp(), (id, old) -> Markers.reduced(part.marker(), left));
      }
    }
    pruning.accept(rests);
    dropped = true;
    return cells.stream()
        .map(cell -> kept.get(cell.timestamp()))
        .filter(Objects::nonNull)
        .toList();
  }

  /** All of a row's markers. One that is too long to read must not stop the compaction. */
  private @Nullable List<Cell> stored(byte[] row) {
    try {
      stored = stored == null
          ? new RowCells(region, new KeyRange(Key.wrap(row), region.range().end()), family, 0)
          : stored;
      return stored.of(row);
    } catch (BennuException e) {
      Upkeep.log("A row of " + region.table() + " cannot be judged whole.", e);
      close();
      return null;
    }
  }

  private CommittedRow upToCut(List<Cell> markers, ToLongFunction<Cell> commits) {
    return new CommittedRow(
        markers,
        marker -> {
          long commit = commits.applyAsLong(marker);
          return commit <= basis.cut ? commit : Oracle.OPEN;
        },
        decoder);
  }

  /** Null if it is not known which of them count. A forgotten one may have been settled since. */
  private @Nullable CommittedRow whole(List<Cell> markers) {
    boolean[] forgotten = {false};
    CommittedRow row = upToCut(markers, marker -> {
      long commit = outcomes.commitOf(marker);
      forgotten[0] |= commit == Oracle.FORGOTTEN;
      return commit;
    });
    return forgotten[0] || outcomes.hasGivenUp() ? null : row;
  }

  /** The sweep may yet copy a tentative cell, and a copy may hide its original in an older file. */
  private boolean isOnlyHere(Cell shown, @Nullable Cell own) {
    return own != null
        && Arrays.equals(own.value(), shown.value())
        && !Markers.isTentative(own)
        && (scope == Rewrite.Scope.ALL_FILES || !Markers.isCopy(own));
  }

  private void noteLost(CommittedRow row) {
    if (basis.table.definition().isNamed()) {
      lostPosition = row.lastChange(basis.table, lostPosition, pruning.lastExpiredCommit());
    }
  }

  /** As on one machine, the feed ends at the HISTORY even where it could be read further back. */
  private void noteExpired(CommittedRow row) {
    for (CommittedRow.Part part : row.parts()) {
      if (scope == Rewrite.Scope.ALL_FILES
          && part.commit() <= pruning.lastExpiredCommit()
          && part.position() > lastExpiredPosition) {
        lastExpiredPosition = part.position();
        lastExpiredRow = part.marker().row();
      }
    }
  }

  /** As {@link Rewrite#finish}. */
  void finish() {
    if (lastExpiredRow != null && lastExpiredPosition > lostPosition) {
      close();
      Optional.ofNullable(stored(lastExpiredRow)).map(this::whole).ifPresent(this::noteLost);
    }
    if (!dropped && lostPosition <= basis.table.tablets().horizons().position()) {
      return;
    }
    Horizons horizons = new Horizons(
        dropped ? pruning.horizon() : Horizons.NONE.timestamp(), basis.oldestRead, lostPosition);
    Optional<Long> firstLater = patience.attempt(scope, () -> {
      basis.front.raise(basis.table, horizons);
      return basis.front.oracle().firstTransactionAfter(basis.cut);
    });
    if (dropped
        && (firstLater.isEmpty() || (pruning.mayBeUndone() && isUndone(firstLater.get())))) {
      throw new RegionGone(
          "A compaction of %s is given up, as the oracle is out of reach or a back-dated write has put off an expiry."
              .formatted(region.table()),
          null);
    }
  }

  /** The horizon stops such writes by now. An open one counts, as it may have come before that. */
  private boolean isUndone(long firstLater) {
    try (RowReader reader = region.scan(region.range(), false, List.of(family), firstLater)) {
      while (reader.next()) {
        CommittedRow later =
            new CommittedRow(Markers.cellsOf(reader, family), this::commitAfterCut, decoder);
        if (later.versions().stream().anyMatch(pruning::isUndoneBy)) {
          return true;
        }
      }
    }
    return false;
  }

  private long commitAfterCut(Cell marker) {
    long commit = outcomes.commitOf(marker);
    boolean unknown = commit == Oracle.OPEN || commit == Oracle.FORGOTTEN;
    return unknown ? basis.cut + 1 : commit > basis.cut ? commit : Oracle.ABORTED;
  }

  @Override
  public void close() {
    if (stored != null) {
      stored.close();
      stored = null;
    }
  }
}
