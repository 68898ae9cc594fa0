package io.bennu.jdbc.session;

import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.jdbc.buffer.OwnWrites;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a plan sees.
 *
 * @param own the uncommitted writes to lay over what the store holds
 * @param written the rows that RETURNING reads, or a chunk of a {@link DriverLookup}
 */
record Reading(
    ReadView view,
    @Nullable OwnWrites own,
    BooleanSupplier cancelled,
    @Nullable HeldRows written) {
  Reading(ReadView view, @Nullable OwnWrites own, BooleanSupplier cancelled) {
    this(view, own, cancelled, null);
  }

  Reading at(Snapshot snapshot) {
    return new Reading(new ReadView(snapshot, view.before()), own, cancelled, written);
  }

  Reading over(@Nullable OwnWrites writes) {
    return new Reading(view, writes, cancelled, written);
  }

  Reading returning(HeldRows rows) {
    return new Reading(view, own, cancelled, rows);
  }
}
