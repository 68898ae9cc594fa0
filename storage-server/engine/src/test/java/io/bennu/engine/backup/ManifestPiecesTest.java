package io.bennu.engine.backup;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.admin.BackupContents;
import io.bennu.api.admin.BackupContents.Kind;
import io.bennu.api.admin.BackupContents.Piece;
import io.bennu.api.error.BennuException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManifestPiecesTest {
  private static final Manifest.Place PLACE = new Manifest.Place(1, 0);
  private static final Piece FIRST = new Piece(Kind.LOG, 1, 0, 10, 0);

  @Test
  void piecesMustHavePlacesAndFollowEachOther() {
    assertRefused(List.of(FIRST), List.of());
    assertRefused(List.of(FIRST), List.of(new Manifest.Place(1, -1)));
    assertRefused(List.of(new Piece(Kind.BLOB, 1, 0, -58, 0)), List.of(PLACE));
    assertRefused(List.of(new Piece(Kind.LOG, 1, 10, 10, 0)), List.of(PLACE));
    assertRefused(List.of(FIRST, new Piece(Kind.LOG, 1, 11, 10, 0)), List.of(PLACE, PLACE));
    assertRefused(List.of(FIRST, new Piece(Kind.LOG, 2, 10, 10, 0)), List.of(PLACE, PLACE));
  }

  private static void assertRefused(List<Piece> pieces, List<Manifest.Place> places) {
    assertThatThrownBy(() -> new Manifest(new BackupContents(1, 1, 1, pieces), places))
        .isInstanceOf(BennuException.class)
        .hasMessageContaining("do not fit together");
  }
}
