package io.bennu.api.guard;

import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import org.jspecify.annotations.Nullable;

/** A user's plan, judged again whenever their grants or the catalog have changed. */
final class GuardedPlan implements PreparedPlan {
  private final GuardedStore guard;
  private final Store store;
  private final Plan asked;
  private @Nullable AllowedPlan latest;

  GuardedPlan(GuardedStore guard, Store store, Plan asked) {
    this.guard = guard;
    this.store = store;
    this.asked = asked;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A sight is the same object while it holds.
  public Cursor open(@Nullable Object[] parameters, ReadView view) {
    guard.refresh();
    Sight sight = guard.sight();
    AllowedPlan plan = latest;
    try {
      if (plan == null || plan.sight != sight || !plan.serves(view)) {
        plan = new AllowedPlan(store, sight, asked, view.before(), true);
        latest = plan;
      }
      if (plan.isHiding()) {
        guard.noteHiddenReads();
      }
      return plan.hasSealedViews()
          ? openSealed(plan, parameters, view)
          : guarded(plan.open(parameters, view), plan, null);
    } catch (BennuException e) {
      throw sight.rights.isAdmin() ? e : Refusals.discreet(e, plan != null && plan.isHiding());
    }
  }

  /** The views' subqueries run first, and must read the same state. */
  private Cursor openSealed(AllowedPlan plan, @Nullable Object[] parameters, ReadView asked) {
    Snapshot own = asked.snapshot() == null ? store.snapshot() : null;
    ReadView view = own == null ? asked : new ReadView(own, asked.before(), asked.hidden());
    Cursor rows = null;
    try {
      rows = openWithIndexesIfFit(plan, parameters, view);
      return guarded(rows, plan, own);
    } finally {
      if (rows == null && own != null) {
        own.close();
      }
    }
  }

  private Cursor openWithIndexesIfFit(
      AllowedPlan plan, @Nullable Object[] parameters, ReadView view) {
    try {
      return plan.open(parameters, view);
    } catch (BennuException e) {
      if (e.error() != SqlError.INDEX_TOO_NEW) {
        throw e;
      }
      return new AllowedPlan(store, plan.sight, asked, view.before(), false).open(parameters, view);
    }
  }

  private Cursor guarded(Cursor rows, AllowedPlan plan, @Nullable Snapshot own) {
    return new GuardedCursor(rows, plan, guard, plan.sight.rights, own);
  }
}
