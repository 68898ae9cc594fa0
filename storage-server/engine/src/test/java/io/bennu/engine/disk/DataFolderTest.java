package io.bennu.engine.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @Test
  @DisabledOnOs(OS.WINDOWS)
  void onlyTheOwnerCanReachTheRowsEvenInAFolderThatIsOpenToAll(@TempDir Path path)
      throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));

    try (DataFolder folder = DataFolder.open(path)) {
      for (Path part : List.of(folder.pages(), folder.entries(), folder.log())) {
        assertThat(Files.getPosixFilePermissions(part))
            .as("%s", part)
            .isEqualTo(PosixFilePermissions.fromString("rwx------"));
      }
    }
  }
}
