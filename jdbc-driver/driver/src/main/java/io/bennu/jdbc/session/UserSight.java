package io.bennu.jdbc.session;

import io.bennu.api.Lists;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.admin.SightReply;
import io.bennu.api.admin.SightRequest;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.buffer.OwnWrites;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.planner.PlannedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks a store how the grants of the session's user bear on the catalog that it shows. */
final class UserSight {
  private UserSight() {}

  /** Null if the session has no user. */
  static @Nullable ObjectVersion grants(Store store) {
    String viewpoint = store.viewpoint();
    return viewpoint.isEmpty() || viewpoint.startsWith(":")
        ? null
        : ((SightReply.Grants) store.administer(new SightRequest.OfGrants())).version();
  }

  /**
   * Refuses a write that the user may not make, though it might find no row to write or wait in a
   * transaction. The store judges the rows again when they come.
   */
  static void requireWritable(PlannedStatement.Modify modify, Dependencies planned, Store store) {
    if (!planned.isRestricted()) {
      return;
    }
    List<Write> empty = Lists.map(modify.actions(), action -> {
      RowLayout layout =
          new RowLayout(modify.table(), action.columns(), modify.target().via(), List.of());
      return layout.write(false, action.kind(), layout.newRows(0).batch(), null);
    });
    store.check(empty);
  }

  /** Refuses to read a view's result that the store would work out without the writes. */
  static void requireUnwritten(TableSchema scanned, OwnWrites own, Store store) {
    if (QueryView.isResult(scanned)) {
      store.administer(new SightRequest.BeforeView(scanned.id(), own.ids()));
    }
  }

  /** Whether no further grant could change how the table was shown under these. */
  static boolean isShownAsItIs(TableSchema table, ObjectVersion grants, Store store) {
    SightRequest request = new SightRequest.OfShown(grants, table.id());
    return !((SightReply.Tables) store.administer(request)).partial();
  }

  /** A column that planning did not find may lie in a family that the user is not shown. */
  static BennuException explained(BennuException failure, Dependencies planned, Store store) {
    if (!planned.isRestricted()
        || (failure.error() != SqlError.UNKNOWN_COLUMN
            && failure.error() != SqlError.UNKNOWN_FAMILY)) {
      return failure;
    }
    SightRequest request = new SightRequest.OfTables(Lists.map(planned.tables(), TableSchema::id));
    return ((SightReply.Tables) store.administer(request)).partial()
        ? SqlError.NOT_PERMITTED.with(
            failure.getMessage() + " Or it is in a family that the user has no grant on.")
        : failure;
  }
}
