package io.bennu.conformance.format;

import io.bennu.engine.backup.Restore;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The files of one format's fixture. */
record Fixture(Path folder) {
  static final Path ALL = Path.of("src/test/formats");

  static Fixture ofFormat(int number) {
    return new Fixture(ALL.resolve(Integer.toString(number)));
  }

  List<String> lines(String name) throws IOException {
    return Files.readAllLines(folder.resolve(name + ".txt"));
  }

  void save(String name, List<String> lines) throws IOException {
    Files.writeString(folder.resolve(name + ".txt"), String.join("\n", lines) + "\n");
  }

  private Path archive() {
    return folder.resolve("database.zip");
  }

  /** Takes the folders {@code data} and {@code backup} from this one. */
  void pack(Path from) throws IOException {
    Files.createDirectories(folder);
    Files.deleteIfExists(archive());
    try (FileSystem zip = FileSystems.newFileSystem(archive(), Map.of("create", true))) {
      copy(from, zip.getPath("/"));
    }
  }

  /** Returns the URL of a copy of the database, as a crash left it or else from its backup. */
  String unpack(Path scratch, boolean fromBackup) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(archive())) {
      copy(zip.getPath("/"), scratch);
    }
    if (fromBackup) {
      Restore.run(scratch.resolve("backup"), scratch.resolve("restored"), (done, all) -> {});
    }
    return "jdbc:bennu:file:" + scratch.resolve(fromBackup ? "restored" : "data");
  }

  /** Leaves out the notes that RocksDB keeps, which name paths and are never read. */
  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.sorted().toList()) {
        Path copy = to.resolve(from.relativize(file).toString());
        if (Files.isDirectory(file)) {
          Files.createDirectories(copy);
        } else if (!file.getFileName().toString().matches("(LOG|OPTIONS).*")) {
          Files.copy(file, copy);
        }
      }
    }
  }
}
