package io.bennu.engine.check;

import static io.bennu.engine.check.Findings.require;

import io.bennu.api.catalog.Index;
import io.bennu.api.key.Key;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.Seal;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.image.Image;
import io.bennu.engine.image.StoredTables;
import io.bennu.engine.journal.KeyPage;
import io.bennu.engine.journal.PageRef;
import io.bennu.engine.tablet.Tablet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Verifies what the tables of an image have on the disk, and that every blob has one owner. */
final class DiskCheck {
  private final Image image;
  private final StoredTables tables;
  private final Findings findings;
  private final Set<Long> owned = new HashSet<>();
  private final byte[] buffer = new byte[256 << 10];

  DiskCheck(Image image, StoredTables tables, Findings findings) {
    this.image = image;
    this.tables = tables;
    this.findings = findings;
  }

  void check(Table table) {
    String name = tables.describe(table);
    findings.attempt(name, () -> checkDefinition(table));
    tables.forEachTablet(
        table,
        tablet -> findings.attempt(name, () -> {
          if (checkBlobs(name, tablet.blobs().toList())) {
            new TabletCheck(name, tablet, findings).run();
          }
        }));
    String feed = name + ", change feed";
    if (checkBlobs(feed, StoredTables.journalBlobs(table))) {
      findings.attempt(feed, () -> checkJournal(table));
    }
  }

  private void checkDefinition(Table table) {
    Catalog catalog = tables.catalog();
    require(table.id() <= catalog.lastIdAtOpening(), "Its id would be given out again.");
    for (Index index : table.allIndexes().toList()) {
      require(
          catalog.has(index.id()) && catalog.get(index.id()).definition().drop() == null,
          "Its index " + index.name() + " has no storage.");
    }
    Key covered = Key.MIN;
    for (Tablet tablet : table.tablets().list()) {
      require(
          tablet.range().start().equals(covered),
          "Its tablets leave a gap or overlap at the key " + covered + ".");
      covered = tablet.range().end();
    }
    require(covered.isMax(), "No tablet holds its keys from " + covered + " on.");
  }

  /** Returns whether all of them are whole. */
  private boolean checkBlobs(String owner, List<Blob> blobs) {
    boolean whole = true;
    for (Blob blob : blobs) {
      whole &= findings.attempt(owner, () -> checkBlob(blob));
    }
    return whole;
  }

  private void checkBlob(Blob blob) {
    String name = "Blob " + blob.id();
    require(owned.add(blob.id()), name + " has two owners.");
    require(!image.garbage().contains(blob.id()), name + " is in use, and marked for deletion.");
    KeyValueStore.Value stored = image.blob(blob.id());
    Seal seal = new Seal();
    for (int from = 0, length; from < blob.length(); from += length) {
      length = Math.min(buffer.length, blob.length() - from);
      if (!stored.read(from, length, buffer)) {
        throw StoredTables.missing(blob.id(), stored);
      }
      seal.add(buffer, 0, length);
    }
    findings.bytes += blob.length();
    require(
        seal.value() == tables.seal(blob),
        name + ", the " + blob.length() + " bytes from " + stored.describe(0)
            + ", fails its checksum.");
    require(
        !stored.isUnlinked(),
        name + ", at " + stored.describe(0)
            + ", lies in a file that was deleted. Take a backup now, before the database closes.");
  }

  private void checkJournal(Table table) {
    long last = Long.MIN_VALUE;
    for (PageRef.Stored stored : table.journal().entries().stored()) {
      findings.requireGoingOn();
      KeyPage page = stored.read();
      require(
          page.mark(0).position() > last && page.mark(page.count() - 1).equals(stored.last()),
          "Its positions are out of order in blob " + stored.blob().id() + ".");
      last = stored.last().position();
    }
  }

  /** Call once every table has been checked, with blobs that the image's store held. */
  void findLeaks(Set<Long> stored) {
    stored.stream()
        .filter(id -> !owned.contains(id) && !image.garbage().contains(id))
        .sorted()
        .forEach(id -> findings.add(
            "The page files", "Blob " + id + " has no owner, so its space is never given back."));
  }
}
