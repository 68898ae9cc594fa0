package io.bennu.engine.backup;

import io.bennu.api.admin.BackupContents;
import io.bennu.api.admin.BackupContents.Piece;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.FileErrors;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.blob.Seal;
import io.bennu.engine.disk.DataFolder;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.NewFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** Makes a database's folder from a backup. Its first opening recovers, as after a crash. */
public final class Restore {
  private final Manifest manifest;
  private final List<Piece> pieces;
  private final Watcher watcher;

  private Restore(Manifest manifest, Watcher watcher) {
    this.manifest = manifest;
    this.pieces = manifest.contents().pieces();
    this.watcher = watcher;
  }

  /**
   * Returns the time of the restored state. The target must be missing, empty, or what a restore
   * left unfinished. A failure leaves nothing there but a lock file.
   */
  public static Instant run(Path from, Path target, Watcher watcher) {
    try (BackupFolder backup = BackupFolder.toRead(from);
        PackReader packs = new PackReader(backup)) {
      Manifest manifest = backup.requireManifest();
      BackupContents contents = manifest.contents();
      if (contents.format() != DataFolder.FORMAT_NUMBER) {
        throw SqlError.UNSUPPORTED.with(
            "The backup in %s has the disk format %d, and this build reads %d. Use the server's release."
                .formatted(from, contents.format(), DataFolder.FORMAT_NUMBER));
      }
      NewFolder.requireVacant(target, Folders.names(target));
      Folders.create(target);
      try (NewFolder folder = new NewFolder(target)) {
        new Restore(manifest, watcher).copy(packs, folder);
        folder.finish();
      }
      return Instant.ofEpochMilli(contents.millis());
    } catch (BennuException e) {
      throw e.error() == SqlError.DISK_FULL
          ? SqlError.DISK_FULL.with(
              "The disk of " + target
                  + " has no room for the database. Free some space, and restore again.",
              e)
          : e;
    } catch (IOException e) {
      throw FileErrors.of(e)
          .with(
              "Cannot restore %s into %s (%s). Check their permissions, and the free space."
                  .formatted(from, target, e),
              e);
    }
  }

  /** The pieces of one thing follow each other. */
  private void copy(PackReader packs, NewFolder folder) throws IOException {
    long allBytes = manifest.contents().byteSize();
    long doneBytes = 0;
    ByteWriter thing = new ByteWriter(0);
    for (int at = 0; at < pieces.size(); at++) {
      Piece piece = pieces.get(at);
      Manifest.Place place = manifest.places().get(at);
      if (piece.start() == 0) {
        thing = new ByteWriter(packs.mostBytes(piece, place) + Seal.BYTES);
      }
      if (!packs.read(piece, place, thing)) {
        throw SqlError.DAMAGED_DATA.with(
            packs.describeDamage(piece, place) + " Restore another backup.");
      }
      if (at + 1 == pieces.size() || pieces.get(at + 1).start() == 0) {
        write(piece, thing, folder);
      }
      doneBytes += piece.length();
      watcher.progress(doneBytes, allBytes);
    }
  }

  private static void write(Piece last, ByteWriter thing, NewFolder folder) {
    switch (last.kind()) {
      case ENTRIES -> folder.write(EntryBytes.read(thing.toArray()));
      case LOG -> folder.writeSegment(last.id(), thing.toArray());
      case BLOB -> {
        thing.putLong(last.seal());
        Edits edits = new Edits();
        // The writer was made with exactly this size, so a large blob is in memory only once.
        edits.put(EntryKind.PART.key(last.id()), thing.array());
        folder.write(edits);
      }
    }
  }
}
