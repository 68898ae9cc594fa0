package io.bennu.api;

import io.bennu.api.key.Key;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The versions that a read sees.
 *
 * @param snapshot the commits to see, or null for all those made when the read starts
 * @param before only versions with a smaller timestamp are seen
 * @param hidden by table id, the keys of rows that a plan's scans of the present leave out. A
 *     transaction hides those that it has written, and gives the plan its own in their place.
 */
public record ReadView(@Nullable Snapshot snapshot, long before, Map<Long, List<Key>> hidden) {
  /** The bound of an ordinary read. */
  public static final long UNBOUNDED = Long.MAX_VALUE;

  public static final ReadView LATEST = new ReadView(null, UNBOUNDED);

  public ReadView(@Nullable Snapshot snapshot, long before) {
    this(snapshot, before, Map.of());
  }
}
