package io.bennu.engine.image;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.Bytes;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.blob.Seal;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Origin;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.journal.JournalStore;
import io.bennu.engine.journal.PageRef;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * The tables of an {@link Image}, without what is only in its log. It has a small cache of its own,
 * so what it reads comes from the disk, and pushes nothing out of the database's cache.
 */
public final class StoredTables {
  private static final long CACHE_BYTES = 8 << 20;

  private final Image image;
  private final BlobStore blobs;
  private final Catalog catalog;

  public StoredTables(Image image) {
    KeyValueStore entries = new ImageEntries(image);
    this.image = image;
    this.blobs = new BlobStore(entries, new PartCache(CACHE_BYTES));
    this.catalog = new Catalog(entries, blobs);
    new JournalStore(entries, blobs).load(id -> catalog.get(id).journal());
  }

  public Catalog catalog() {
    return catalog;
  }

  public long origin() {
    return Origin.of(new ImageEntries(image));
  }

  /** By id, with the hidden and the dropped ones. */
  public List<Table> all() {
    return catalog.all().stream().sorted(Comparator.comparingLong(Table::id)).toList();
  }

  /** Reads each tablet anew, so that only one has its list of groups in memory at a time. */
  public void forEachTablet(Table table, Consumer<Tablet> visitor) {
    Image.ofKind(image.entries(), EntryKind.TABLET, table.id()).forEach((key, manifest) -> {
      Tablet tablet = Tablet.fromManifest(EntryKind.number(key.bytes(), 1), manifest, blobs);
      visitor.accept(tablet);
      tablet.runs().forEach(Run::uncache);
    });
  }

  public static List<Blob> journalBlobs(Table table) {
    return table.journal().entries().stored().stream()
        .map(PageRef.Stored::blob)
        .distinct()
        .toList();
  }

  /** The seal that was written with a blob. */
  public long seal(Blob blob) {
    byte[] seal = new byte[Seal.BYTES];
    KeyValueStore.Value stored = image.blob(blob.id());
    if (!stored.read(blob.length(), Seal.BYTES, seal)) {
      throw missing(blob.id(), stored);
    }
    return Bytes.getLong(seal, 0);
  }

  public static BennuException missing(long blobId, KeyValueStore.Value stored) {
    return SqlError.DAMAGED_DATA.with(
        "Blob " + blobId + ", at " + stored.describe(0) + ", is missing or cut short.");
  }

  /** What a user calls the table, to start a message with. */
  public String describe(Table table) {
    Definition definition = table.definition();
    Definition.Owner owner = definition.owner();
    if (owner != null) {
      return describe(catalog.get(owner.tableId())) + ", cells of family " + owner.family();
    }
    return (definition.isStorage() ? "Index " : "Table ")
        + table.name()
        + (definition.drop() == null ? "" : " (dropped)");
  }
}
