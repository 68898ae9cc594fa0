package io.bennu.engine.catalog;

import io.bennu.api.catalog.Index;

/** The way back from {@link Catalog#detach}, for tests that make an index stale. */
public final class Attaching {
  private Attaching() {}

  public static void attach(Table table, Index index) {
    table.attach(index);
  }
}
