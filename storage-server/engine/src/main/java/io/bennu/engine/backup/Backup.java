package io.bennu.engine.backup;

import io.bennu.api.Store;
import io.bennu.api.admin.BackupContents;
import io.bennu.api.admin.BackupContents.Piece;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.FileErrors;
import io.bennu.api.error.SqlError;
import io.bennu.engine.backup.Manifest.Place;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings a folder on the client's machine up to a store's present state. */
public final class Backup {
  /**
   * What a backup did.
   *
   * @param time of the state that the folder now holds
   * @param mendedPieces those of the earlier backup that were damaged, and were copied again
   */
  public record Outcome(Instant time, long allBytes, long copiedBytes, int mendedPieces) {}

  private final BackupFolder folder;
  private final BackupContents contents;
  private final List<Piece> pieces;
  private final long allBytes;
  private final Watcher watcher;

  /** By piece; null until the folder has it. */
  private final @Nullable Place[] places;

  private long doneBytes;
  private int mendedPieces;

  private Backup(BackupFolder folder, BackupContents contents, Watcher watcher) {
    this.folder = folder;
    this.contents = contents;
    this.pieces = contents.pieces();
    this.allBytes = contents.byteSize();
    this.watcher = watcher;
    this.places = new Place[pieces.size()];
  }

  /** If it fails or the process ends, the folder's earlier backup stays whole. */
  public static Outcome run(Store store, Path path, Watcher watcher) {
    // The folder is held first, so that of two backups the older state never comes last.
    try (BackupFolder folder = BackupFolder.toWrite(path)) {
      Manifest earlier = folder.manifest().orElse(null);
      BackupContents contents = (BackupContents) store.administer(new BackupRequest.Begin());
      try {
        if (earlier != null) {
          requireSameOrigin(earlier.contents(), contents, path);
        }
        return new Backup(folder, contents, watcher).update(store, earlier);
      } finally {
        end(store);
      }
    } catch (IOException e) {
      throw FileErrors.of(e)
          .with(
              "Cannot write the backup in %s (%s). Check that it is a writable folder with free space."
                  .formatted(path, e),
              e);
    }
  }

  private static void requireSameOrigin(BackupContents earlier, BackupContents next, Path path) {
    if (earlier.origin() != BackupContents.NO_ORIGIN && earlier.origin() != next.origin()) {
      throw SqlError.BAD_ARGUMENT.with(
          path
              + " holds the backup of another database, which this one would replace. Check the URL, or name another folder.");
    }
  }

  private static void end(Store store) {
    try {
      store.administer(new BackupRequest.End());
    } catch (BennuException ignored) {
      // The session has ended, and its backup with it.
    }
  }

  private Outcome update(Store store, @Nullable Manifest earlier) throws IOException {
    Set<Integer> earlierPacks = earlier == null ? Set.of() : earlier.packs();
    folder.keepOnly(earlierPacks);
    if (earlier != null) {
      keepFrom(earlier);
    }
    long keptBytes = doneBytes;
    Manifest next;
    try {
      next = copyLacking(store, earlierPacks.stream().reduce(0, Math::max));
      folder.writeDraft(next);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      try {
        folder.keepOnly(earlierPacks);
      } catch (IOException later) {
        e.addSuppressed(later);
      }
      throw e;
    }
    folder.adoptDraft();
    folder.keepOnly(next.packs());
    return new Outcome(
        Instant.ofEpochMilli(contents.millis()), allBytes, allBytes - keptBytes, mendedPieces);
  }

  private Manifest copyLacking(Store store, int lastPack) throws IOException {
    try (PackWriter packs = new PackWriter(folder, lastPack)) {
      List<Integer> lacking = IntStream.range(0, places.length)
          .filter(at -> places[at] == null)
          .boxed()
          .toList();
      new PieceCopier(store, pieces, packs, this::placed).copy(lacking);
      packs.finish();
    }
    return new Manifest(
        contents, Arrays.stream(places).map(Objects::requireNonNull).toList());
  }

  /**
   * Keeps each earlier piece that is still wanted and still whole. A pack of which less than half
   * is wanted is given up, so the folder is at most twice the size of its backup.
   */
  private void keepFrom(Manifest earlier) throws IOException {
    Map<Piece, Place> known = new HashMap<>();
    for (int at = 0; at < earlier.places().size(); at++) {
      known.put(earlier.contents().pieces().get(at), earlier.places().get(at));
    }
    Map<Integer, List<Integer>> wantedByPack = new HashMap<>();
    for (int at = 0; at < pieces.size(); at++) {
      Place place = known.get(pieces.get(at));
      if (place != null) {
        wantedByPack.computeIfAbsent(place.pack(), pack -> new ArrayList<>()).add(at);
      }
    }
    wantedByPack.entrySet().removeIf(pack -> isSparse(pack.getKey(), pack.getValue()));
    try (PackReader packs = new PackReader(folder)) {
      for (List<Integer> wanted : wantedByPack.values()) {
        for (int at : wanted) {
          Place place = Objects.requireNonNull(known.get(pieces.get(at)));
          if (packs.read(pieces.get(at), place, null)) {
            placed(at, place);
          } else {
            mendedPieces++;
          }
        }
      }
    }
  }

  private boolean isSparse(int pack, List<Integer> wanted) {
    long bytes = wanted.stream().mapToLong(at -> pieces.get(at).length()).sum();
    return 2 * bytes < folder.pack(pack).toFile().length();
  }

  private void placed(int piece, Place place) {
    places[piece] = place;
    doneBytes += pieces.get(piece).length();
    watcher.progress(doneBytes, allBytes);
  }
}
