package io.bennu.engine.commit;

import io.bennu.engine.block.Stamp;
import io.bennu.engine.disk.Log;
import io.bennu.engine.shared.Cluster;

/** The order of a cluster's commits, as far as this process has heard. It makes none itself. */
public final class SharedTimeline extends Timeline {
  private final Cluster cluster;

  public SharedTimeline(Cluster cluster) {
    super(Log.NONE, new CommitClock(cluster::millis, 0));
    this.cluster = cluster;
  }

  @Override
  public void catchUp() {
    cluster.catchUp();
  }

  @Override
  public long published() {
    return cluster.published();
  }

  @Override
  public void settle(long before) {
    cluster.settle(before);
  }

  /** The oracle ends the millisecond itself. */
  @Override
  public void settleWhole(long before) {
    settle(before);
  }

  @Override
  public void requireWritable() {
    cluster.catchUp();
  }

  @Override
  public void awaitPublished(long commit) {
    // A process hears of a commit only once it is published, and as durable as it will be.
  }

  @Override
  public void awaitForced(long commit) {
    // Likewise.
  }

  @Override
  Stamp stamp(long chosenTimestamp) {
    throw new IllegalStateException("only a cluster's oracle stamps its commits");
  }
}
