package io.bennu.engine.constraint;

import io.bennu.api.Write;
import io.bennu.api.catalog.Index;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeyCodec;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.exec.index.EntryChanges;
import io.bennu.exec.index.UniqueKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A commit's changes to one index, as writes to its storage. */
public final class EntryWrites {
  private final Index index;
  private final Table storage;
  private final @Nullable KeyedWrite removed;
  private final @Nullable KeyedWrite added;
  private final @Nullable KeyedWrite rewritten;

  /** Refuses an entry whose key is too long. */
  public EntryWrites(EntryChanges changes, Table storage) {
    this(changes.index(), storage, changes.removed(), changes.added(), changes.rewritten());
  }

  public EntryWrites(
      Index index,
      Table storage,
      EntryChanges.@Nullable Entries removed,
      EntryChanges.@Nullable Entries added,
      EntryChanges.@Nullable Entries rewritten) {
    this.index = index;
    this.storage = storage;
    this.removed = keyed(Write.Kind.DELETE, removed);
    this.added = keyed(Write.Kind.UPSERT, added);
    this.rewritten = keyed(Write.Kind.UPSERT, rewritten);
  }

  /** The writes that remove, add and rewrite entries, in that order. Any may be null. */
  public @Nullable KeyedWrite[] inOrder() {
    return new @Nullable KeyedWrite[] {removed, added, rewritten};
  }

  private @Nullable KeyedWrite keyed(Write.Kind kind, EntryChanges.@Nullable Entries entries) {
    if (entries == null) {
      return null;
    }
    try {
      return new KeyedWrite(
          storage.rowKeys(),
          kind,
          index.storage().columns().subList(0, entries.rows().width()),
          entries.rows(),
          entries.timestamps());
    } catch (BennuException e) {
      throw e.error() != SqlError.LIMIT_EXCEEDED
          ? e
          : SqlError.LIMIT_EXCEEDED.with(
              "A row's key in index %s would take more than %d KB. Index a prefix or a hash of long values."
                  .formatted(index.name(), KeyCodec.MAX_KEY_BYTES >> 10),
              e);
    }
  }

  /**
   * Refuses them if they would leave a unique index with duplicates at this time. Needs the commit
   * lock.
   */
  public void requireUnique(Table table, long nowMillis) {
    Visibility now = Visibility.newest(storage.definition().lifetimes(), nowMillis);
    KeyedWrite entries = added;
    if (index.unique() && entries != null) {
      storage.tablets().expect(entries);
      UniqueKeys.require(table.definition().current(), index, removed, entries, row -> {
        Rows stored = storage.tablets().probe(entries.keys(), row, entries.hash(row));
        return stored != null && new VersionFinder(stored, now).exists(stored.from());
      });
    }
  }

  /** Likewise for an index that has none of their keys. It reads nothing. */
  public void requireDistinct(Table table) {
    if (index.unique() && added != null) {
      UniqueKeys.require(table.definition().current(), index, removed, added, row -> false);
    }
  }

  /** In the order to apply them in. */
  public List<TableWrite> writes() {
    List<TableWrite> writes = new ArrayList<>();
    forEach((table, write) -> writes.add(TableWrite.of(table, write)));
    return writes;
  }

  /** Shows each write with the storage, in the order to apply them in. */
  public void forEach(BiConsumer<Table, KeyedWrite> visitor) {
    for (KeyedWrite write : inOrder()) {
      if (write != null) {
        visitor.accept(storage, write);
      }
    }
  }
}
