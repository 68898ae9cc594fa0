package io.bennu.cluster.node;

import io.bennu.cluster.base.RegionGone;
import io.bennu.engine.Engine;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A region server's own front. Any thread may ask for it, and the first waits while it opens. */
final class OwnFront implements Supplier<Engine>, AutoCloseable {
  private final Supplier<Engine> opener;
  private volatile @Nullable Engine front;
  private volatile boolean closed;

  OwnFront(Supplier<Engine> opener) {
    this.opener = opener;
  }

  @Override
  public Engine get() {
    Engine known = front;
    if (known == null) {
      known = open();
    }
    if (closed) {
      known.close();
      throw stopping();
    }
    return known;
  }

  private synchronized Engine open() {
    if (closed) {
      throw stopping();
    }
    Engine known = front == null ? opener.get() : front;
    front = known;
    return known;
  }

  private static RegionGone stopping() {
    return new RegionGone("The region server is stopping", null);
  }

  /** It does not wait for a front that is opening, which then closes itself. */
  @Override
  public void close() {
    closed = true;
    Engine known = front;
    if (known != null) {
      known.close();
    }
  }
}
