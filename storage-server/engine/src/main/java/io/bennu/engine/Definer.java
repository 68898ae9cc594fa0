package io.bennu.engine;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.access.AccountEdit;
import io.bennu.api.access.Caller;
import io.bennu.api.access.GrantUpkeep;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.CatalogEdit;
import io.bennu.api.ddl.CatalogState;
import io.bennu.api.ddl.DdlRules;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.guard.DdlJudge;
import io.bennu.api.plan.Expr;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.CatalogChange;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.cell.Takeover;
import io.bennu.engine.commit.Commits;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.flashback.Comeback;
import io.bennu.engine.index.ExistingRows;
import io.bennu.engine.shared.Cluster;
import io.bennu.engine.statistics.Statistics;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the DDL that changes an engine's catalog, one statement at a time. A statement that must
 * read a table's rows first lets others pass meanwhile, except those about the same table. One
 * tenant's index does not hold up another tenant.
 */
final class Definer {
  private final Catalog catalog;
  private final Timeline timeline;
  private final Readers readers;
  private final Commits committer;
  private final @Nullable Cluster cluster;
  private final ExistingRows existingRows;
  private final Statistics statistics;
  private final DraftTables drafts;

  /** Held to read the catalog for the rules, and to change it. Taken before the commit lock. */
  private final ReentrantLock lock = new ReentrantLock();

  private final BusyTables busy = new BusyTables(lock.newCondition());
  private long lastId;

  Definer(
      EngineParts parts,
      Commits committer,
      @Nullable Cluster cluster,
      ExistingRows existingRows,
      Statistics statistics) {
    this.cluster = cluster;
    this.catalog = parts.catalog();
    this.timeline = parts.timeline();
    this.readers = parts.readers();
    this.committer = committer;
    this.existingRows = existingRows;
    this.statistics = statistics;
    this.drafts = new DraftTables(catalog, parts.entries());
    this.lastId = catalog.lastIdAtOpening();
  }

  /**
   * Finishes the takeover of dynamic cells, and drops the storages of the indexes that were being
   * filled, when the database last stopped.
   */
  void recover(Committer local) {
    Table altered = Takeover.lastAltered(catalog, timeline.clock().lastCommit());
    if (altered != null) {
      local.define(Commit.CLOCK, stamp -> Takeover.unfinished(altered, stamp), stamp -> {});
    }
    abandon(catalog.all().stream());
    for (long id : drafts.leftOver()) {
      // Its table may never have been created, and no new one must inherit its mark.
      lastId = Math.max(lastId, id);
      try {
        endDraft(id, false);
      } catch (BennuException e) {
        if (e.error() != SqlError.DISK_FULL) {
          throw e;
        }
      }
    }
  }

  DraftTables drafts() {
    return drafts;
  }

  /** Shows the session's unfinished tables to all, or drops them. */
  void endDrafts(Readers.Pins session, boolean keep) {
    drafts.of(session).forEach(id -> endDraft(id, keep));
  }

  /** If it fails, the table stays hidden until a statement wants its name, or the next opening. */
  private void endDraft(long tableId, boolean keep) {
    try {
      locked(() -> {
        if (!keep && catalog.has(tableId) && catalog.get(tableId).definition().drop() == null) {
          Ddl drop = new Ddl.DropTable(catalog.get(tableId).name(), true, true);
          Supplier<CatalogEdit> edit =
              () -> DdlRules.edit(catalog, CatalogObject.GLOBAL, lastId, drop);
          while (busy.holdUp(CatalogObject.GLOBAL, edit.get())) {
            busy.await(() -> false);
          }
          commit(drop, null, edit.get(), Commit.CLOCK, () -> {});
        }
        drafts.end(tableId);
      });
    } catch (BennuException e) {
      drafts.orphan(tableId);
      throw e;
    }
  }

  void define(Ddl ddl, Caller caller, long timestamp, Readers.Pins session, Scratch scratch) {
    alone(scratch.cancelled(), () -> defineAlone(ddl, caller, timestamp, session, scratch));
  }

  private void defineAlone(
      Ddl ddl, Caller caller, long timestamp, Readers.Pins session, Scratch scratch) {
    String tenant = caller.tenant();
    CatalogEdit edit;
    long idsAfter;
    BusyTables.Reader reader;
    Comeback comeback;
    lock.lock();
    try {
      while (drafts.hasName(ddl.table())) {
        long draft = catalog.require(ddl.table()).id();
        if (drafts.isOrphan(draft)) {
          endDraft(draft, false);
        } else {
          busy.await(scratch.cancelled());
        }
      }
      edit = new DdlJudge(catalog, caller).edit(lastId, ddl);
      while (busy.holdUp(tenant, edit)) {
        busy.await(scratch.cancelled());
        edit = new DdlJudge(catalog, caller).edit(lastId, ddl);
      }
      idsAfter = lastId;
      lastId = edit.lastId();
      if (ddl instanceof Ddl.DraftTable) {
        edit.created().forEach(table -> drafts.begin(table.schema().id(), session));
      }
      CatalogEdit.Revival revival = edit.revival();
      if (!edit.needsRows() && revival == null) {
        commit(ddl, caller, edit, timestamp, () -> {});
        return;
      }
      comeback = revival == null
          ? null
          : new Comeback(catalog.get(revival.tableId()), timeline.clock(), readers);
      reader = new BusyTables.Reader(
          ddl instanceof IndexDdl ? tenant : CatalogObject.GLOBAL, edit.touched(), true);
      busy.add(reader);
    } finally {
      lock.unlock();
    }
    CatalogEdit first = edit;
    Runnable check = () -> {
      if (comeback != null) {
        first.dropped().forEach(table -> comeback.requireEmpty(catalog.get(table.id())));
      }
    };
    try (comeback) {
      check.run();
      // Names may be taken meanwhile, so the rules are asked again. They give the same ids.
      readRows(
          first,
          scratch,
          () -> locked(() -> {
            CatalogEdit last = new DdlJudge(catalog, caller).edit(idsAfter, ddl);
            if (!Objects.equals(last.revival(), first.revival())) {
              throw SqlError.CONFLICT.with(
                  "Another table %s was dropped while this one was being brought back. Nothing was changed."
                      .formatted(ddl.table()));
            }
            commit(ddl, caller, last, timestamp, check);
          }));
    } finally {
      finish(reader, first);
    }
  }

  /** As {@link io.bennu.api.access.AccountDesk.Keeper#change}. */
  void changeAccounts(BiFunction<CatalogState, Long, AccountEdit> rule) {
    locked(() -> {
      AccountEdit edit = rule.apply(catalog, ++lastId);
      if (!edit.isEmpty()) {
        change(Commit.CLOCK, change -> change.apply(edit));
      }
    });
  }

  /**
   * The table's companion for a family, made durably if it has none. Not to be called under the
   * commit lock.
   */
  Table companion(Table owner, String family) {
    if (owner.companion(family) == null) {
      locked(() -> {
        if (owner.definition().drop() != null) {
          throw owner.stale();
        } else if (owner.companion(family) == null) {
          long id = ++lastId;
          change(Commit.CLOCK, change -> change.addCompanion(owner, family, id));
        }
      });
    }
    return requireNonNull(owner.companion(family));
  }

  /** Runs work during which no DDL changes these tables, their indexes or their views. */
  <T> T keepingDefinitions(Collection<Table> tables, Readers.Pins session, Supplier<T> work) {
    Set<Long> origins = tables.stream()
        .map(table -> table.definition().current().originId())
        .collect(Collectors.toSet());
    BusyTables.Reader writer = new BusyTables.Reader(CatalogObject.GLOBAL, origins, false);
    locked(() -> {
      while (busy.areReadByDdl(origins)) {
        // An index build may be waiting for the session's lock.
        committer.unlockTable(session);
        busy.await(session::isCancelled);
      }
      busy.add(writer);
    });
    try {
      return work.get();
    } finally {
      locked(() -> busy.remove(writer));
    }
  }

  private void readRows(CatalogEdit edit, Scratch scratch, Runnable commit) {
    for (Index index : edit.toFill()) {
      CatalogEdit.Revival revival = edit.revival();
      Table table =
          revival == null ? catalog.ofOrigin(index.tableId()) : catalog.get(revival.tableId());
      Index building = building(index, table, edit);
      change(Commit.CLOCK, change -> change.startFilling(table, building));
      existingRows.fill(table, building, scratch);
    }
    TableSchema next = edit.toValidate();
    if (next == null) {
      commit.run();
    } else {
      existingRows.validate(catalog.get(next.id()), next, scratch, commit);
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

  /** Frees the table, and takes back each index that was filled in vain. */
  private void finish(BusyTables.Reader reader, CatalogEdit edit) {
    locked(() -> {
      busy.remove(reader);
      List<Index> unused = edit.toFill().stream()
          .filter(index -> catalog.has(index.id()) && catalog.objects().get(index.id()) == null)
          .toList();
      if (edit.revival() == null) {
        timeline.runLocked(() -> unused.forEach(catalog::detach));
      }
      abandon(unused.stream().map(index -> catalog.get(index.id())));
    });
  }

  private void abandon(Stream<Table> candidates) {
    List<Table> unowned = candidates
        .filter(table -> table.definition().isStorage()
            && table.definition().drop() == null
            && catalog.objects().get(table.id()) == null)
        .toList();
    try {
      if (!unowned.isEmpty()) {
        change(Commit.CLOCK, change -> unowned.forEach(change::abandon));
      }
    } catch (BennuException ignored) {
      // The next opening drops them. This must hide no other failure, nor keep a full disk from
      // opening.
    }
  }

  /** The check is run under the commit lock, and may refuse the edit. */
  private void commit(
      Ddl ddl, @Nullable Caller caller, CatalogEdit edit, long timestamp, Runnable check) {
    if (!edit.isEmpty()) {
      AccountEdit grants = GrantUpkeep.after(ddl, edit, catalog, caller);
      change(timestamp, stamp -> Takeover.of(catalog, edit, stamp), change -> {
        check.run();
        change.apply(edit);
        change.apply(grants);
      });
      edit.dropped().forEach(table -> statistics.forget(table.id()));
      edit.removed().forEach(object -> statistics.forget(object.id()));
    }
  }

  private void change(long timestamp, Consumer<CatalogChange> steps) {
    change(timestamp, stamp -> List.of(), steps);
  }

  private void change(
      long timestamp, Function<Stamp, List<TableWrite>> writes, Consumer<CatalogChange> steps) {
    locked(() -> committer.changeCatalog(timestamp, writes, stamp -> {
      CatalogChange change = new CatalogChange(catalog, stamp, lastId);
      steps.accept(change);
      return change;
    }));
  }

  /** Runs an action while no other process changes the catalog. */
  private void alone(BooleanSupplier cancelled, Runnable action) {
    if (cluster == null) {
      action.run();
      return;
    }
    Runnable unlock = cluster.lockCatalog(cancelled);
    try {
      lockedHere(() -> lastId = Math.max(lastId, catalog.lastStoredId()));
      action.run();
    } finally {
      unlock.run();
    }
  }

  private void locked(Runnable action) {
    alone(() -> false, () -> lockedHere(action));
  }

  private void lockedHere(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }
}
