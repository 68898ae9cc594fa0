package io.bennu.api.guard;

import io.bennu.api.Cursor;
import io.bennu.api.Snapshot;
import io.bennu.api.access.Rights;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A cursor that gives no more rows once its user has lost the right to read them. */
final class GuardedCursor implements Cursor {
  /** A read that was allowed. */
  interface Read {
    /** Whether other grants allow just the same. It may also fail if they do not. */
    boolean isAllowedBy(Sight other);

    /** Whether it reads values that the user may not. */
    boolean isHiding();
  }

  private final Cursor rows;
  private final Read read;
  private final GuardedStore guard;
  private final @Nullable Snapshot held;
  private Rights rights;

  /** That there are no rows is an answer too, and opening may have learnt of newer grants. */
  private boolean started;

  /**
   * @param rights those that the read was judged by
   * @param held is closed with it
   */
  GuardedCursor(
      Cursor rows, Read read, GuardedStore guard, Rights rights, @Nullable Snapshot held) {
    this.rows = rows;
    this.read = read;
    this.guard = guard;
    this.rights = rights;
    this.held = held;
  }

  @Override
  public @Nullable Batch next() {
    Batch allowed = null;
    try {
      Batch batch = rows.next();
      if ((batch != null || !started) && guard.rights().stamp() != rights.stamp()) {
        requireStillAllowed(guard.sight());
      }
      started = true;
      allowed = batch;
      return batch;
    } catch (BennuException e) {
      throw rights.isAdmin() ? e : Refusals.discreet(e, read.isHiding());
    } finally {
      if (allowed == null) {
        close();
      }
    }
  }

  private void requireStillAllowed(Sight sight) {
    rights = sight.rights;
    if (!rights.isAdmin() && !read.isAllowedBy(sight)) {
      throw SqlError.NOT_PERMITTED.with(
          "The grants of user " + rights.user() + " changed while this was read. Run it again.");
    }
  }

  @Override
  public void close() {
    try (held) {
      rows.close();
    }
  }
}
