package io.bennu.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class NativeLibraryTest {
  @TempDir
  Path dir;

  @Test
  void eachReleaseHasItsOwnCopyInAPrivateFolder() throws IOException {
    Path old = Path.of(unpack("old"));
    assertThat(Path.of(unpack("new"))).hasContent("new").hasParent(folder());
    assertThat(old).hasContent("old");
    assertThat(Files.getPosixFilePermissions(folder()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void aFolderThatOthersCanEnterIsNotUsed() throws IOException {
    Files.setPosixFilePermissions(
        Files.createDirectory(folder()), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(unpack("code")).isNull();
    assertThat(folder()).isEmptyDirectory();
  }

  @Test
  void aLinkIsNotFollowed() throws IOException {
    Path elsewhere = Files.createTempDirectory(dir, "private");
    Files.createSymbolicLink(folder(), elsewhere);
    assertThat(unpack("code")).isNull();
    assertThat(elsewhere).isEmptyDirectory();
  }

  private Path folder() {
    return dir.resolve("bennu-" + System.getProperty("user.name"));
  }

  private String unpack(String library) throws IOException {
    Path file = dir.resolve("bennu.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
      out.putNextEntry(new ZipEntry("library.so"));
      out.write(library.getBytes(UTF_8));
    }
    try (ZipFile jar = new ZipFile(file.toFile())) {
      return NativeLibrary.unpacked(jar, jar.getEntry("library.so"), dir.toString());
    }
  }
}
