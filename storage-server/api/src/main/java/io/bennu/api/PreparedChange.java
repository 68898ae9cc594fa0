package io.bennu.api;

import io.bennu.api.error.BennuException;
import org.jspecify.annotations.Nullable;

/** A {@link Change} bound to a session. */
public interface PreparedChange {
  /**
   * Reads the source and commits its writes, with no other commit to those rows in between.
   * {@link Store#cancel} stops it while it reads, and a large one while it writes.
   *
   * @param parameters as for {@link PreparedPlan#open}
   * @return how many rows the source of the branch that was taken had
   * @throws BennuException as opening a plan and {@link Store#commit} do
   */
  long run(@Nullable Object[] parameters);
}
