package io.bennu.engine.feed;

import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.journal.Entries;
import io.bennu.engine.journal.Losses;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import org.jspecify.annotations.Nullable;

/** One table's journal, with tablets that hold every version that its entries need. */
record JournalSource(Table table, Tablets tablets, Entries entries) implements Source {
  @Override
  public Mark lastLost(Key tenant) {
    return entries.losses().of(tenant);
  }

  @Override
  public Mark lastBy(long commit, long after, Feed.Reader reader) {
    return entries.lastBy(commit);
  }

  @Override
  public Walk walk(Wanted wanted, ChangeLayout layout, Feed.Reader reader) {
    Entries.Place first = entries.first(wanted.start()::admits);
    return new Walk() {
      private int page = first.page();

      @Override
      public @Nullable Page next() {
        for (; page < entries.pageCount(); page++) {
          Mark previous = page == 0 ? Mark.NONE : entries.page(page - 1).last();
          if (previous.commit() > wanted.lastCommit()) {
            break;
          } else if (wanted.mayLieBetween(previous, entries.page(page).last(), layout)) {
            int entry = page == first.page() ? first.entry() : 0;
            return new Page(entries.page(page++).read(), entry);
          }
        }
        return null;
      }

      @Override
      public @Nullable Rows find(BytesVector keys, int entry) {
        return JournalSource.this.find(keys, entry);
      }

      @Override
      public void noteWaste(BytesVector keys, int entry, long nanos) {
        reader.wasted().accept(tabletOf(keys, entry), nanos);
      }
    };
  }

  private Tablet tabletOf(BytesVector keys, int entry) {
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
