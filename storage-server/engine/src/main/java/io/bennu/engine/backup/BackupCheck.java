package io.bennu.engine.backup;

import io.bennu.api.admin.BackupContents.Piece;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.error.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Verifies every checksum of a backup where it lies. It writes nothing. */
public final class BackupCheck {
  private BackupCheck() {}

  public static boolean isBackup(Path path) {
    return Files.exists(path.resolve(BackupFolder.MANIFEST));
  }

  /** The report has a problem for each damaged pack, and counts only bytes. */
  public static CheckReport run(Path path) {
    try (BackupFolder folder = BackupFolder.toRead(path);
        PackReader packs = new PackReader(folder)) {
      Manifest manifest = folder.requireManifest();
      List<Piece> pieces = manifest.contents().pieces();
      Map<Integer, String> problems = new LinkedHashMap<>();
      for (int at = 0; at < pieces.size(); at++) {
        Manifest.Place place = manifest.places().get(at);
        if (!packs.read(pieces.get(at), place, null)) {
          problems.putIfAbsent(place.pack(), packs.describeDamage(pieces.get(at), place));
        }
      }
      return new CheckReport(
          0, 0, 0, manifest.contents().byteSize(), List.copyOf(problems.values()), problems.size());
    } catch (IOException e) {
      throw FileErrors.of(e)
          .with("Cannot read the backup in %s (%s). Check its permissions.".formatted(path, e), e);
    }
  }
}
