package io.bennu.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A commit that takes one call to the store, unless some of its writes have to be sent ahead. */
public final class StreamedCommit implements AutoCloseable {
  private final Store store;
  private @Nullable Staging staging;

  public StreamedCommit(Store store) {
    this.store = store;
  }

  /** As {@link Staging#add}. */
  public void add(List<Write> writes) {
    if (staging == null) {
      staging = store.stage();
    }
    staging.add(writes);
  }

  /** Commits what was added, and then these writes. */
  public long commit(Commit rest) {
    if (staging == null) {
      return store.commit(rest);
    }
    staging.add(rest.writes());
    return staging.commit(rest.timestamp(), rest.reads());
  }

  /** Likewise for {@link Store#check}. */
  public void check(List<Write> rest) {
    if (staging == null) {
      store.check(rest);
    } else {
      staging.add(rest);
      staging.check();
    }
  }

  @Override
  public void close() {
    if (staging != null) {
      staging.close();
    }
  }
}
