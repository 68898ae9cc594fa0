package io.bennu.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whole folders, with all that is below them. */
final class Folders {
  private Folders() {}

  /** A folder comes before what is in it. */
  static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.sorted().toList();
    }
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path path : list(from)) {
      Files.copy(path, to.resolve(from.relativize(path)));
    }
  }

  static void delete(Path folder) throws IOException {
    for (Path path : list(folder).stream().sorted(Comparator.reverseOrder()).toList()) {
      Files.delete(path);
    }
  }
}
