package io.bennu.api.guard;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.Lists;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges the writes of one commit, for a user who is no admin. Close it after the commit. */
final class WriteJudge implements AutoCloseable {
  private final Store store;
  private final boolean inPieces;
  private @Nullable DeletedKeys deleted;

  /** What rows were looked up in, for writes that came without a snapshot. */
  private @Nullable Snapshot own;

  private boolean hiding;
  private boolean byValues;

  /** @param inPieces whether more writes may follow those of one call */
  WriteJudge(Store store, boolean inPieces) {
    this.store = store;
    this.inPieces = inPieces;
  }

  /**
   * The writes to apply for these.
   *
   * @param anyRegranted whether any of them {@link Sight#isRegranted}
   */
  List<Write> allowed(List<Write> writes, Sight sight, boolean anyRegranted) {
    List<Write> allowed = new ArrayList<>(writes.size());
    for (int i = 0; i < writes.size(); i++) {
      Write write = writes.get(i);
      LentView view = wayOf(write, sight);
      TableSchema today = requireNonNull(sight.today(write.tableId()));
      hiding |= !sight.readsWhole(today);
      Write kept = view == null ? write : keptInside(view, write, sight);
      List<Column> generated = !anyRegranted && sight.rights.onTable(Privilege.UPSERT, today)
          ? List.of()
          : sight.defaults(today).generated;
      List<Column> missing =
          Lists.filter(generated, column -> lacks(kept, column, today, view, sight));
      if (missing.isEmpty()) {
        allowed.add(kept);
      } else if (write.kind() == Write.Kind.INSERT) {
        allowed.add(sight.defaults(today).filled(kept, missing));
      } else {
        allowed.addAll(
            sight.defaults(today).upsert(kept, missing, deleted(), store, snapshotOf(kept)));
      }
      if (generated.isEmpty()) {
        pass(write);
      } else if (write.kind() == Write.Kind.DELETE && (inPieces || i + 1 < writes.size())) {
        deleted().add(write.tableId(), () -> sight.defaults(today).keys(kept));
      }
    }
    return allowed;
  }

  /** Notes writes that need no judging, in case a later piece does. */
  void pass(List<Write> writes) {
    for (int i = 0; inPieces && i < writes.size(); i++) {
      pass(writes.get(i));
    }
  }

  private void pass(Write write) {
    if (inPieces && write.kind() == Write.Kind.DELETE && write.rows().size() > 0) {
      deleted().addUnknown(write.tableId());
    }
  }

  private DeletedKeys deleted() {
    if (deleted == null) {
      deleted = new DeletedKeys(inPieces ? DeletedKeys.MAX_STAGED_BYTES : Long.MAX_VALUE);
    }
    return deleted;
  }

  /** Whether a new row would lack the column's value, as this way of writing cannot give it. */
  private static boolean lacks(
      Write write, Column column, TableSchema today, @Nullable LentView view, Sight sight) {
    return !write.kind().keyOnly()
        && write.rows().size() > 0
        && !write.columnIds().contains(column.id())
        && (sight.isRegranted(write)
            || !(view != null
                ? view.shows(column.id())
                : sight.rights.onFamily(Privilege.UPSERT, today, column.family())));
  }

  /**
   * The lent view that the write must keep to, or null if none. Refuses one that is not granted.
   */
  static @Nullable LentView wayOf(Write write, Sight sight) {
    TableSchema today = sight.today(write.tableId());
    if (today == null) {
      throw sight.refusal(Privilege.UPSERT, null, null);
    }
    if (Lists.any(enough(write), needed -> isGranted(needed, write, today, sight))) {
      return null;
    }
    LentView view = sight.lentOnWay(write.via(), today);
    if (view == null || !Lists.any(enough(write), view::lends)) {
      throw sight.refusal(enough(write).get(0), today, view);
    }
    return view;
  }

  private Write keptInside(LentView view, Write write, Sight sight) {
    ViewWrite through = new ViewWrite(write, view, sight);
    byValues |= view.goesByValues();
    if (!view.goesByValues() || write.kind() == Write.Kind.INSERT) {
      return through.completed(write.readAt());
    }
    Snapshot readAt = snapshotOf(write);
    Write completed = through.completed(readAt);
    view.requireNoOtherRows(write.rows(), store, readAt);
    return completed;
  }

  /** Any one of them will do. */
  private static List<Privilege> enough(Write write) {
    return switch (write.kind()) {
      case UPSERT, INSERT -> List.of(Privilege.UPSERT);
      case DELETE -> List.of(Privilege.DELETE);
      case LOCK -> List.of(Privilege.UPSERT, Privilege.DELETE);
    };
  }

  private static boolean isGranted(Privilege needed, Write write, TableSchema today, Sight sight) {
    Rights rights = sight.rights;
    if (rights.onTable(needed, today)) {
      return true;
    }
    return needed == Privilege.UPSERT
        && rights.onSomeFamily(needed, today)
        && Lists.all(
            write.columnIds(), id -> Column.isDynamicId(id) || sight.onColumn(needed, today, id))
        && Lists.all(write.dynamic(), column -> rights.onFamily(needed, today, column.family()));
  }

  private Snapshot snapshotOf(Write write) {
    if (write.readAt() != null) {
      return write.readAt();
    } else if (own == null) {
      own = store.snapshot();
    }
    return own;
  }

  /** A write that is dated in the past meets rows that today's look-up says nothing of. */
  void requireTimestamp(long timestamp) {
    if (byValues && timestamp != Commit.CLOCK) {
      throw SqlError.NOT_PERMITTED.with(
          "A grant on this view allows no write with a chosen timestamp. Connect without CurrentSCN.");
    }
  }

  /** Whether a conflict may be with its own look-up, and so be gone at another attempt. */
  boolean tookSnapshot() {
    return own != null;
  }

  /** Whether a table is written that the user may not read whole. */
  boolean isHiding() {
    return hiding;
  }

  @Override
  public void close() {
    if (own != null) {
      own.close();
    }
  }
}
