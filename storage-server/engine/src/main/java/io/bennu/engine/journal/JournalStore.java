package io.bennu.engine.journal;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * Keeps journals on the disk: for each, its {@link Losses}, and an entry for each blob of pages.
 * One thread at a time.
 */
public record JournalStore(KeyValueStore entries, BlobStore blobs) {
  private static final int PAGES_PER_BLOB = 64;

  /** Fills the journals, which are found by their tables' ids. Call before any blob is created. */
  public void load(LongFunction<Journal> journals) {
    Map<Long, Losses> losses = new HashMap<>();
    entries.forEach(
        EntryKind.LOSSES.prefix(),
        (key, value) -> losses.put(EntryKind.number(key, 0), Losses.read(new ByteReader(value))));
    Map<Long, List<PageRef.Stored>> pages = new HashMap<>();
    entries.forEach(EntryKind.JOURNAL.prefix(), (key, value) -> {
      ByteReader in = new ByteReader(value);
      Blob blob = blobs.open(in);
      List<PageRef.Stored> list =
          pages.computeIfAbsent(EntryKind.number(key, 0), id -> new ArrayList<>());
      for (int part = 0; in.hasMore(); part++) {
        list.add(new PageRef.Stored(blob, part, Mark.read(in)));
      }
    });
    losses.keySet().forEach(id -> pages.putIfAbsent(id, List.of()));
    pages.forEach((id, list) ->
        journals.apply(id).replace(List.copyOf(list), 0, losses.getOrDefault(id, Losses.NONE)));
  }

  /**
   * Stores what is left of some {@link Journal#sealedEntries} after these losses. It is durable
   * once any later write is forced. Returns the blobs that only earlier readers still use.
   */
  public Set<Blob> save(long tableId, Journal journal, Entries sealed, Losses losses) {
    Edits edits = new Edits();
    long cut = losses.cut().position();
    List<PageRef.Stored> old = sealed.stored();
    Set<Blob> unused = new HashSet<>();
    int dropped = 0;
    for (int page = 0; page < old.size() && old.get(page).last().position() <= cut; page++) {
      if (page + 1 == old.size() || old.get(page + 1).part() == 0) {
        edits.delete(key(tableId, old.get(page)));
        blobs.detach(old.get(page).blob(), edits);
        unused.add(old.get(page).blob());
        dropped = page + 1;
      }
    }
    List<PageRef.Stored> kept = new ArrayList<>(old.subList(dropped, old.size()));
    List<PageRef> fresh =
        sealed.inMemory().stream().filter(page -> page.last().position() > cut).toList();
    List<PageRef.Stored> written = write(fresh);
    attach(tableId, written, edits);
    kept.addAll(written);
    if (!losses.cut().equals(sealed.losses().cut())) {
      put(tableId, losses, edits);
    }
    if (!edits.isEmpty()) {
      entries.write(edits, false);
      journal.replace(List.copyOf(kept), sealed.inMemory().size(), losses);
    }
    return unused;
  }

  private static void put(long tableId, Losses losses, Edits edits) {
    ByteWriter out = new ByteWriter(64);
    losses.write(out);
    edits.put(EntryKind.LOSSES.key(tableId), out.toArray());
  }

  /**
   * Adds the edits that count every change up to a commit as lost. Returns what tells the table's
   * empty journal so.
   */
  public static Consumer<Journal> startAfter(long tableId, long commit, Edits edits) {
    Mark last = new Mark(commit, commit);
    Losses losses = new Losses(last, last, Map.of(), last);
    put(tableId, losses, edits);
    return journal -> journal.replace(List.of(), 0, losses);
  }

  /** Writes pages to new blobs. */
  List<PageRef.Stored> write(List<PageRef> pages) {
    List<PageRef.Stored> stored = new ArrayList<>();
    for (int from = 0; from < pages.size(); from += PAGES_PER_BLOB) {
      List<PageRef> some = pages.subList(from, Math.min(pages.size(), from + PAGES_PER_BLOB));
      Blob blob = blobs.create(some.stream().map(page -> page.read().toBytes()).toList());
      for (int part = 0; part < some.size(); part++) {
        stored.add(new PageRef.Stored(blob, part, some.get(part).last()));
      }
    }
    return stored;
  }

  /** Adds the edits that give the pages of whole blobs to a table's journal. */
  void attach(long tableId, List<PageRef.Stored> pages, Edits edits) {
    ByteWriter out = new ByteWriter(64);
    for (int index = 0; index < pages.size(); index++) {
      PageRef.Stored page = pages.get(index);
      if (page.part() == 0) {
        blobs.attach(page.blob(), edits);
        out.truncate(0);
        page.blob().writeReference(out);
      }
      page.last().write(out);
      if (index + 1 == pages.size() || pages.get(index + 1).part() == 0) {
        edits.put(key(tableId, page), out.toArray());
      }
    }
  }

  private static byte[] key(long tableId, PageRef.Stored lastOfBlob) {
    return EntryKind.JOURNAL.key(tableId, lastOfBlob.last().position());
  }
}
