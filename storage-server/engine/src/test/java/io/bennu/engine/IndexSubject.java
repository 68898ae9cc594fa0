package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.Random;

/** A unique index of {@link Fixtures#NAME} that is built and dropped in turn. */
final class IndexSubject extends Subject<Boolean> {
  private static final String NAME = "BY_N";

  IndexSubject() {
    super(false);
  }

  @Override
  void change(Store store, Random random) {
    Ddl ddl = state()
        ? new IndexDdl.Drop(Fixtures.NAME, NAME, false)
        : Indexes.create(NAME, true, List.of(Indexes.column("N", DataType.BIGINT)), null, "S");
    attempt(!state(), true, () -> store.define(ddl, Commit.CLOCK));
  }

  @Override
  Boolean read(Store store) {
    TableSchema table = Feeds.table(store);
    store
        .indexes(table.id())
        .forEach(index -> Indexes.requireAgreement(store, table, index, ReadView.LATEST));
    return !store.indexes(table.id()).isEmpty();
  }
}
