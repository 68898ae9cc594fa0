package io.bennu.engine.backup;

import io.bennu.api.Store;
import io.bennu.api.admin.BackupBytes;
import io.bennu.api.admin.BackupContents.Piece;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.admin.BackupRequest.Stretch;
import io.bennu.api.error.SqlError;
import io.bennu.engine.blob.Seal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/**
 * Copies pieces of a store's open backup into packs, and verifies each. Small pieces share a round
 * trip, and a large one takes several.
 */
final class PieceCopier {
  private final Store store;
  private final List<Piece> pieces;
  private final PackWriter packs;
  private final BiConsumer<Integer, Manifest.Place> copied;
  private final List<Stretch> due = new ArrayList<>();
  private int dueBytes;

  /** Of the piece that is being written. */
  private Seal seal = new Seal();

  private Manifest.Place place = new Manifest.Place(0, 0);

  /** {@code copied} is told each piece's index and place. */
  PieceCopier(
      Store store,
      List<Piece> pieces,
      PackWriter packs,
      BiConsumer<Integer, Manifest.Place> copied) {
    this.store = store;
    this.pieces = pieces;
    this.packs = packs;
    this.copied = copied;
  }

  void copy(List<Integer> wanted) throws IOException {
    for (int piece : wanted) {
      for (int from = 0, end = pieces.get(piece).length(), length; from < end; from += length) {
        length = Math.min(end - from, BackupRequest.MAX_READ_BYTES - dueBytes);
        due.add(new Stretch(piece, from, length));
        dueBytes += length;
        if (dueBytes == BackupRequest.MAX_READ_BYTES) {
          fetch();
        }
      }
    }
    fetch();
  }

  private void fetch() throws IOException {
    byte[] bytes = ((BackupBytes) store.administer(new BackupRequest.Read(due))).bytes();
    int at = 0;
    for (Stretch stretch : due) {
      if (stretch.from() == 0) {
        seal = new Seal();
        place = packs.startPiece();
      }
      seal.add(bytes, at, at + stretch.length());
      packs.write(bytes, at, stretch.length());
      at += stretch.length();
      Piece piece = pieces.get(stretch.piece());
      if (stretch.from() + stretch.length() == piece.length()) {
        requireSealed(piece);
        copied.accept(stretch.piece(), place);
      }
    }
    due.clear();
    dueBytes = 0;
  }

  private void requireSealed(Piece piece) {
    if (seal.value() != piece.seal()) {
      throw SqlError.DAMAGED_DATA.with(
          "The database's %s %d fails its checksum. `bennu check` names the damage."
              .formatted(piece.kind().name().toLowerCase(Locale.ROOT), piece.id()));
    }
  }
}
