package io.bennu.engine.copy;

import io.bennu.api.Lists;
import io.bennu.engine.block.VersionedRows;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.compaction.Fork;
import io.bennu.engine.shared.UnlistedRows;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;

/**
 * Rows on their way into this machine's files, with no log.
 *
 * @param commit no version has a later one
 */
record ForkedRows(Fork fork, long commit, Scratch scratch) implements UnlistedRows {
  @Override
  public void add(VersionedRows rows) {
    fork.adopt(rows, commit);
    if (fork.deltaBytes() > scratch.sizes().deltaBytes()) {
      fork.flush();
    }
  }

  @Override
  public Tablets finish(long horizon) {
    fork.flush();
    return new Tablets(Lists.map(
        fork.result(), each -> new Tablet(each.id(), each.range(), each.runs(), commit, horizon)));
  }

  @Override
  public void close() {
    fork.close();
  }
}
