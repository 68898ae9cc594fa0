package io.bennu.api;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import org.jspecify.annotations.Nullable;

/** A plan bound to a session. */
public interface PreparedPlan {
  /**
   * Starts one run. All of its scans read the same state.
   *
   * @param parameters {@link Values canonical values}, of any type that can be converted to or
   *     compared with their use; the caller may reuse the array once this returns
   * @throws BennuException {@link SqlError#STALE_SCHEMA} if a table is not at the version that the
   *     plan names, {@link SqlError#SNAPSHOT_TOO_OLD} if the view reaches past a table's horizon
   */
  Cursor open(@Nullable Object[] parameters, ReadView view);
}
