package io.bennu.cluster.oracle;

import io.bennu.api.key.Key;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** What a front has heard from the oracle. Its catalog is never behind its commits. */
final class Mirror {
  private final OracleLink link;
  private final Oracle.Front front;
  private final AtomicLong published = new AtomicLong();
  private final AtomicLong millis = new AtomicLong();
  private volatile long catalogVersion = -1;

  Mirror(OracleLink link, Oracle.Front front) {
    this.link = link;
    this.front = front;
  }

  long published() {
    return published.get();
  }

  long millis() {
    return millis.get();
  }

  long catalogVersion() {
    return catalogVersion;
  }

  boolean needsChanges(Head head) {
    return head.catalogVersion() > catalogVersion;
  }

  void follow(Head head) {
    if (needsChanges(head)) {
      fetchChanges(head);
    }
    published.accumulateAndGet(head.published(), Math::max);
    millis.accumulateAndGet(head.millis(), Math::max);
  }

  private synchronized void fetchChanges(Head head) {
    if (!needsChanges(head)) {
      return;
    }
    Map<Key, Oracle.Entry> entries = new LinkedHashMap<>();
    boolean whole = false;
    Changes piece = new Changes(false, catalogVersion, catalogVersion, false, List.of());
    OracleLink.Reply reply;
    do {
      Changes last = piece;
      reply = link.call(Ask.CHANGES, out -> {
        out.putLong(last.base());
        out.putLong(last.cursor());
      });
      piece = Changes.read(reply.body());
      if (piece.restarted()) {
        whole = true;
        entries.clear();
      }
      for (Oracle.Entry entry : piece.entries()) {
        Key key = Key.wrap(entry.key());
        entries.remove(key);
        if (entry.value() != null || !whole) {
          entries.put(key, entry);
        }
      }
    } while (!piece.last());
    front.apply(List.copyOf(entries.values()), whole);
    catalogVersion = piece.cursor();
    follow(reply.head());
  }
}
