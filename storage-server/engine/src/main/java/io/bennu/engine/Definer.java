package io.bennu.engine;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.access.AccountEdit;
import io.bennu.api.access.Caller;
import io.bennu.api.access.GrantUpkeep;
import io.bennu.api.catalog.CatalogObject;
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
import io.bennu.engine.index.RuleCheck;
import io.bennu.engine.shared.BackgroundRetries;
import io.bennu.engine.shared.BusyNotices;
import io.bennu.engine.shared.Cluster;
import io.bennu.engine.shared.Occupation;
import io.bennu.engine.statistics.Statistics;
import io.bennu.exec.constraint.RowRule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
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
  private final boolean shared;
  private final ExistingRows existingRows;
  private final Statistics statistics;
  private final DraftTables drafts;
  private final DdlLock lock;
  private final BackgroundRetries retries;
  private final BusyTables busy;
  private final NewIndexes newIndexes;
  private long lastId;

  /** A statement that has passed the rules, and has rows to read before it can be applied. */
  private record Begun(
      CatalogEdit edit,
      long idsAfter,
      BusyTables.Hold hold,
      @Nullable Comeback comeback) {}

  Definer(
      EngineParts parts,
      Commits committer,
      @Nullable Cluster cluster,
      ExistingRows existingRows,
      Statistics statistics,
      BooleanSupplier closed) {
    this.shared = cluster != null;
    this.catalog = parts.catalog();
    this.timeline = parts.timeline();
    this.readers = parts.readers();
    this.committer = committer;
    this.existingRows = existingRows;
    this.statistics = statistics;
    this.drafts = new DraftTables(parts.entries(), cluster);
    this.lock = new DdlLock(cluster);
    this.retries = new BackgroundRetries(closed);
    this.busy = new BusyTables(
        lock, cluster == null ? null : new BusyNotices(parts.entries(), cluster.work(), retries));
    this.newIndexes = new NewIndexes(catalog, timeline, steps -> change(Commit.CLOCK, steps));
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
    dropLeftovers();
  }

  /** Drops the drafts and the unfinished indexes that no living process is at work on. */
  void dropLeftovers() {
    lock.run(() -> {
      newIndexes.dropLeftovers(busy);
      busy.forgetDeadProcesses();
      for (long id : drafts.marked()) {
        // Its table may never have been created, and no new one must inherit its mark.
        lastId = Math.max(lastId, id);
        try {
          if (drafts.isOrphan(id)) {
            tryDropDraft(id);
          }
        } catch (BennuException e) {
          if (shared || e.error() != SqlError.DISK_FULL) {
            throw e;
          }
          drafts.orphan(id);
        }
      }
    });
  }

  void withoutDdl(BooleanSupplier cancelled, Runnable action) {
    lock.run(cancelled, action);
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
      if (keep) {
        lock.run(() -> keepDraft(tableId));
      } else {
        lock.runWhenFree(() -> false, () -> tryDropDraft(tableId) ? tableId : null);
      }
    } catch (BennuException e) {
      giveUpDraft(tableId);
      throw e;
    }
  }

  /** Other processes take it for a living one's, so it cannot be left to them. */
  private void giveUpDraft(long tableId) {
    drafts.orphan(tableId);
    if (shared) {
      retries.later(() -> withoutDdl(() -> !drafts.isOrphan(tableId) || tryDropDraft(tableId)));
    }
  }

  private void keepDraft(long tableId) {
    if (shared && !exists(tableId)) {
      throw SqlError.CONFLICT.with(
          "The unfinished table was dropped, as this client was out of the cluster's reach for too long. Run the statement again.");
    }
    drafts.end(tableId);
  }

  private boolean exists(long tableId) {
    Table table = catalog.lookUp(tableId);
    return table != null && table.definition().drop() == null;
  }

  /** Needs the lock. False if the table is busy. */
  private boolean tryDropDraft(long tableId) {
    if (exists(tableId)) {
      Ddl drop = new Ddl.DropTable(catalog.get(tableId).name(), true, true);
      CatalogEdit edit = DdlRules.edit(catalog, CatalogObject.GLOBAL, lastId(), drop);
      if (busy.holdUp(CatalogObject.GLOBAL, edit)) {
        return false;
      }
      commit(drop, null, edit, Commit.CLOCK, () -> {});
    }
    drafts.end(tableId);
    return true;
  }

  void define(Ddl ddl, Caller caller, long timestamp, Readers.Pins session, Scratch scratch) {
    lock.runWhenFree(scratch.cancelled(), () -> begin(ddl, caller, timestamp, session))
        .ifPresent(begun -> complete(ddl, caller, timestamp, begun, scratch));
  }

  /** Needs the lock. Null if the statement must wait, and empty if it is done. */
  @SuppressWarnings("NullableOptional")
  private @Nullable Optional<Begun> begin(
      Ddl ddl, Caller caller, long timestamp, Readers.Pins session) {
    Optional<Long> draft = catalog.table(ddl.table()).map(TableSchema::id).filter(drafts::has);
    if (draft.isPresent() && !(drafts.isOrphan(draft.get()) && tryDropDraft(draft.get()))) {
      return null;
    }
    long idsAfter = lastId();
    CatalogEdit edit = new DdlJudge(catalog, caller).edit(idsAfter, ddl);
    if (busy.holdUp(caller.tenant(), edit)) {
      return null;
    }
    lastId = edit.lastId();
    if (ddl instanceof Ddl.DraftTable) {
      createDraft(ddl, caller, edit, timestamp, session);
      return Optional.empty();
    }

    CatalogEdit.Revival revival = edit.revival();
    if (!edit.needsRows() && revival == null) {
      commit(ddl, caller, edit, timestamp, () -> {});
      return Optional.empty();
    }
    String tenant = ddl instanceof IndexDdl ? caller.tenant() : CatalogObject.GLOBAL;
    BusyTables.Hold hold = busy.add(Occupation.ofDdl(tenant, edit));
    try {
      Comeback comeback = revival == null
          ? null
          : new Comeback(catalog.get(revival.tableId()), timeline.clock(), readers);
      return Optional.of(new Begun(edit, idsAfter, hold, comeback));
    } catch (RuntimeException | Error e) {
      hold.close();
      throw e;
    }
  }

  private void createDraft(
      Ddl ddl, Caller caller, CatalogEdit edit, long timestamp, Readers.Pins session) {
    List<Long> ids = edit.created().stream().map(table -> table.schema().id()).toList();
    try {
      ids.forEach(id -> drafts.begin(id, session));
      commit(ddl, caller, edit, timestamp, () -> {});
    } catch (BennuException e) {
      ids.forEach(this::giveUpDraft);
      throw e;
    }
  }

  private void complete(Ddl ddl, Caller caller, long timestamp, Begun begun, Scratch scratch) {
    CatalogEdit first = begun.edit;
    Runnable check = () -> {
      begun.hold.requireUnbroken();
      if (begun.comeback != null) {
        first.dropped().forEach(table -> begun.comeback.requireEmpty(catalog.get(table.id())));
      }
    };
    List<Index> started = new ArrayList<>();
    try (Comeback unused = begun.comeback) {
      check.run();
      if (shared && first.revival() != null && !first.revival().copiedCounters().isEmpty()) {
        // Counters are set ahead of the change, so their ids must stay taken even if that fails.
        change(Commit.CLOCK, change -> {});
      }
      // Names may be taken meanwhile, so the rules are asked again. They give the same ids.
      readRows(
          begun,
          started,
          scratch,
          rowsCheck -> lock.run(scratch.cancelled(), () -> {
            CatalogEdit last = new DdlJudge(catalog, caller).edit(begun.idsAfter, ddl);
            if (!Objects.equals(last.revival(), first.revival())) {
              throw SqlError.CONFLICT.with(
                  "Another table %s was dropped while this one was being brought back. Nothing was changed."
                      .formatted(ddl.table()));
            }
            commit(ddl, caller, last, timestamp, () -> {
              check.run();
              rowsCheck.run();
            });
          }));
    } finally {
      try (BusyTables.Hold unused = begun.hold) {
        newIndexes.takeBackUnused(first, started);
      }
    }
  }

  /** The greatest id that any process has given out. Needs the lock. */
  private long lastId() {
    if (shared) {
      lastId = Stream.concat(
              Stream.of(catalog.lastStoredId(), busy.lastId()), drafts.marked().stream())
          .reduce(lastId, Math::max);
    }
    return lastId;
  }

  private long newId() {
    lastId = lastId() + 1;
    return lastId;
  }

  /** As {@link io.bennu.api.access.AccountDesk.Keeper#change}. */
  void changeAccounts(BiFunction<CatalogState, Long, AccountEdit> rule) {
    lock.run(() -> {
      AccountEdit edit = rule.apply(catalog, newId());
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
      lock.run(() -> {
        if (owner.definition().drop() != null) {
          throw owner.stale();
        } else if (owner.companion(family) == null) {
          long id = newId();
          change(Commit.CLOCK, change -> change.addCompanion(owner, family, id));
        }
      });
    }
    return requireNonNull(owner.companion(family));
  }

  /** Keeps DDL from these tables, their indexes and their views, until the result is closed. */
  BusyTables.Hold keepDefinitions(Collection<Table> tables, Readers.Pins session) {
    Occupation writer = Occupation.ofCommit(tables);
    return lock.runWhenFree(session::isCancelled, () -> {
      if (!busy.areReadByDdl(writer.tables())) {
        return busy.add(writer);
      }
      // An index build may be waiting for the session's lock.
      committer.unlockTable(session);
      return null;
    });
  }

  private void readRows(
      Begun begun, List<Index> started, Scratch scratch, ExistingRows.Ending ending) {
    CatalogEdit edit = begun.edit;
    try (ExistingRows.Reading reading = existingRows.begin(scratch)) {
      newIndexes.fill(edit, begun.hold, reading, started);

      TableSchema next = edit.toValidate();
      if (next != null) {
        Table table = catalog.get(next.id());
        List<RowRule> rules = RowRule.addedBy(table.definition().current(), next);
        if (!rules.isEmpty()) {
          reading.validate(new RuleCheck(table, next, rules, scratch));
        }
      }
      reading.end(ending);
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

  /**
   * Takes so many ids in a row for a copy, durably, and returns the first. The id after them is a
   * draft of the session that is never created. While it lasts, regions with lower ids are kept.
   */
  long reserveIds(long count, Readers.Pins session) {
    return withoutDdl(() -> {
      lastId = lastId() + count + 1;
      drafts.begin(lastId, session);
      change(Commit.CLOCK, change -> {});
      return lastId - count;
    });
  }

  /** Commits the copy for which the session has reserved ids. */
  void publish(Readers.Pins session, Consumer<CatalogChange> copy) {
    lock.run(() -> {
      if (drafts.of(session).stream().noneMatch(drafts::has)) {
        throw SqlError.CONFLICT.with(
            "The copy was dropped, as this client was out of the cluster's reach for too long. Run it again.");
      }
      change(Commit.CLOCK, copy);
    });
  }

  <T> T withoutDdl(Supplier<T> work) {
    return lock.runWhenFree(() -> false, work);
  }

  private void change(long timestamp, Consumer<CatalogChange> steps) {
    change(timestamp, stamp -> List.of(), steps);
  }

  private void change(
      long timestamp, Function<Stamp, List<TableWrite>> writes, Consumer<CatalogChange> steps) {
    lock.run(() -> committer.changeCatalog(timestamp, writes, stamp -> {
      CatalogChange change = new CatalogChange(catalog, stamp, lastId());
      steps.accept(change);
      return change;
    }));
  }
}
