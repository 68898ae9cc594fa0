package io.bennu.api.guard;

import io.bennu.api.Store;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellScan;

/** A user's get or scan of cells, judged. */
final class CellRead implements GuardedCursor.Read {
  private final Store store;
  private final CellScan asked;
  private final long before;
  private final CellScan allowed;

  CellRead(Store store, CellScan asked, long before, Sight sight) {
    this.store = store;
    this.asked = asked;
    this.before = before;
    this.allowed = sight.rights.isAdmin() ? asked : allowedBy(sight);
  }

  CellScan allowed() {
    return allowed;
  }

  private CellScan allowedBy(Sight sight) {
    TableSchema today = new ShownCatalog(store, sight).require(asked.table(), before);
    return CellRules.allowed(asked, sight.rights, today);
  }

  @Override
  public boolean isAllowedBy(Sight other) {
    CellScan now = allowedBy(other);
    return now.equals(asked)
        || now.filter().columns().containsAll(allowed.filter().columns());
  }

  @Override
  public boolean isHiding() {
    return false;
  }
}
