package io.bennu.cluster.node;

import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.front.Front;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A region server's own front. Any thread may ask for it, and the first waits while it opens. */
final class OwnFront implements Supplier<Front>, AutoCloseable {
  private final Supplier<Front> opener;
  private volatile @Nullable Front front;
  private volatile boolean closed;

  OwnFront(Supplier<Front> opener) {
    this.opener = opener;
  }

  @Override
  public Front get() {
    Front known = front;
    if (known == null) {
      known = open();
    }
    if (closed) {
      known.engine().close();
      throw stopping();
    }
    return known;
  }

  private synchronized Front open() {
    if (closed) {
      throw stopping();
    }
    Front known = front == null ? opener.get() : front;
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
    Front known = front;
    if (known != null) {
      known.engine().close();
    }
  }
}
