package io.bennu.engine;

import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Ways to harm the files of a test, and to see that they are unharmed. */
final class FolderDamage {
  private static final Path FULL_DEVICE = Path.of("/dev/full");

  private FolderDamage() {}

  /** In the order of their names. */
  static List<Path> files(Path folder, String ending) throws IOException {
    return Folders.list(folder).stream()
        .filter(file -> !Files.isDirectory(file) && file.toString().endsWith(ending))
        .toList();
  }

  static Map<Path, String> contents(Path folder) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    for (Path file : files(folder, "")) {
      contents.put(folder.relativize(file), HexFormat.of().formatHex(Files.readAllBytes(file)));
    }
    return contents;
  }

  /** A second call undoes it. */
  static void flipBit(Path path, long position) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(position);
      int value = file.read();
      file.seek(position);
      file.write(value ^ 4);
    }
  }

  static void cut(Path path, long length) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(length);
    }
  }

  static void assumeFullDevice() {
    assumeThat(FULL_DEVICE).exists();
  }

  /** Has each write to a file that is yet to be made fail as on a full disk. */
  static void leaveNoRoomFor(Path file) {
    try {
      if (!Files.isSymbolicLink(file)) {
        Files.createSymbolicLink(file, FULL_DEVICE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
