package io.bennu.engine.commit;

import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.Visibility;
import java.util.List;

/** Works out, under the commit lock, the writes that depend on what was committed before. */
public interface Completion {
  Completion NONE = (writes, stamp) -> writes;

  /**
   * Returns all of the commit's writes, in the order to apply them in. They are checked, indexed
   * and logged as one. It may read any table at {@link Visibility#ALL}, which lacks this commit,
   * and may throw to refuse it.
   *
   * @param writes those given, whose tables are neither dropped nor locked by another session. It
   *     is quickest to return this very list, or one that starts with its items.
   */
  List<TableWrite> complete(List<TableWrite> writes, Stamp stamp);
}
