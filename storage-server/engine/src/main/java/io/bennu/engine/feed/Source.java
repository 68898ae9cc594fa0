package io.bennu.engine.feed;

import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.journal.Entries;
import io.bennu.engine.journal.Losses;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import org.jspecify.annotations.Nullable;

/** One table's journal, with tablets that hold every version that its entries need. */
record Source(Table table, Tablets tablets, Entries entries) {
  /** The tablets come first, since entries are given up before their versions are. */
  static Source of(Table table) {
    Tablets tablets = table.tablets();
    return new Source(table, tablets, table.journal().entries());
  }

  Tablet tabletOf(BytesVector keys, int entry) {
    return tablets.holding(keys.data(), keys.start(entry), keys.end(entry));
  }

  /** Null only for an entry of a commit that was taken back. */
  @Nullable
  Rows find(BytesVector keys, int entry) {
    return tabletOf(keys, entry)
        .find(keys.data(), keys.start(entry), keys.end(entry), KeySearch.hash(keys, entry));
  }

  /** The first part of an entry's key if that names a tenant, or else {@link Losses#EVERYONE}. */
  Key tenantOf(BytesVector keys, int entry) {
    if (!table.definition().current().options().multiTenant()) {
      return Losses.EVERYONE;
    }
    int start = keys.start(entry) + table.rowKeys().saltBytes();
    return Key.copyOf(keys.data(), start, table.rowKeys().codec().partEnd(0, keys.data(), start));
  }
}
