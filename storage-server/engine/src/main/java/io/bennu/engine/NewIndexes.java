package io.bennu.engine;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.CatalogChange;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.SharedTimeline;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.index.ExistingRows;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The storages of indexes, from when DDL starts to fill them until the catalog has the indexes. */
final class NewIndexes {
  private final Catalog catalog;
  private final Timeline timeline;
  private final Consumer<Consumer<CatalogChange>> changes;

  /** {@code changes} commits a change to the catalog. */
  NewIndexes(Catalog catalog, Timeline timeline, Consumer<Consumer<CatalogChange>> changes) {
    this.catalog = catalog;
    this.timeline = timeline;
    this.changes = changes;
  }

  /**
   * Makes and fills the storages of an edit's indexes.
   *
   * @param hold has set their ids aside
   * @param started is given each index once its storage is made
   */
  void fill(
      CatalogEdit edit, BusyTables.Hold hold, ExistingRows.Reading reading, List<Index> started) {
    CatalogEdit.Revival revival = edit.revival();
    for (Index index : edit.toFill()) {
      Table table =
          revival == null ? catalog.ofOrigin(index.tableId()) : catalog.get(revival.tableId());
      Index building = building(index, table, edit);
      changes.accept(change -> {
        hold.requireUnbroken();
        change.startFilling(table, building);
      });
      started.add(index);
      reading.fill(table, building);
    }
  }

  /** Until the edit is applied, a column that it adds has its default in every row. */
  private static Index building(Index index, Table table, CatalogEdit edit) {
    return index
        .with(index.storage(), Index.State.BUILDING)
        .mapExpressions(expression -> expression.mapFields(field -> {
          if (table.definition().column(field.index()) != null) {
            return field;
          }
          Column added = edit.altered().get(0).column(field.index()).orElseThrow();
          return new Expr.Literal(added.defaultValue(), added.type());
        }));
  }

  /** Takes back each of them that was filled in vain. */
  void takeBackUnused(CatalogEdit edit, List<Index> started) {
    List<Index> unused = started.stream()
        .filter(index -> catalog.has(index.id()) && isUnowned(catalog.get(index.id())))
        .toList();
    // A cluster's writers never knew of them.
    if (edit.revival() == null && !(timeline instanceof SharedTimeline)) {
      timeline.runLocked(() -> unused.forEach(catalog::detach));
    }
    abandon(unused.stream().map(index -> catalog.get(index.id())));
  }

  /** Drops those that no living process is filling. Needs the {@link DdlLock}. */
  void dropLeftovers(BusyTables busy) {
    abandon(catalog.all().stream().filter(table -> isUnowned(table) && !busy.isBeingFilled(table)));
  }

  private boolean isUnowned(Table table) {
    return table.definition().isStorage()
        && table.definition().drop() == null
        && catalog.objects().get(table.id()) == null;
  }

  private void abandon(Stream<Table> candidates) {
    List<Table> storages = candidates.toList();
    try {
      if (!storages.isEmpty()) {
        // Only under the stamp is it sure that a change of unknown outcome has not stored one.
        changes.accept(
            change -> storages.stream().filter(this::isUnowned).forEach(change::abandon));
      }
    } catch (BennuException ignored) {
      // They go with the next leftovers. This must hide no other failure, nor keep a full disk from
      // opening.
    }
  }
}
