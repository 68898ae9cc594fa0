package io.bennu.bundle;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.FileUtils;
import org.rocksdb.util.Environment;

/**
 * The build step that lets {@code ./bennu} start quickly; it is not itself in the jar. Beside a jar
 * whose classes are not hidden it puts RocksDB's native library, already unpacked, and the JVM's
 * archive of the classes that a rehearsal loaded. Another JDK ignores that archive.
 */
final class Launcher {
  private Launcher() {}

  /**
   * Each file is replaced in one step, as a running server may have the old one mapped.
   *
   * @return the names in the jar of the classes that the rehearsal loaded
   */
  static Set<String> prepare(Path jar, Path scratch) throws IOException, InterruptedException {
    FileUtils.deleteDirectory(scratch.toFile());
    Files.createDirectories(scratch);
    unpackNativeLibrary(jar, scratch);
    return archiveClasses(jar, scratch);
  }

  private static void unpackNativeLibrary(Path jar, Path scratch) throws IOException {
    String name = Environment.getJniLibraryFileName("rocksdb");
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry library = zip.getEntry(name);
      if (library != null) {
        Files.copy(zip.getInputStream(library), scratch.resolve(name), REPLACE_EXISTING);
        Files.move(scratch.resolve(name), jar.resolveSibling(name), ATOMIC_MOVE);
      }
    }
  }

  /**
   * Not every JVM can make an archive, and the command works without one. It is a whole archive and
   * not one on top of the JDK's, which could hold no class of picocli's age.
   */
  private static Set<String> archiveClasses(Path jar, Path scratch)
      throws IOException, InterruptedException {
    Path archive = jar.resolveSibling("classes.jsa");
    Path draft = scratch.resolve(archive.getFileName());
    Path list = scratch.resolve("classes");
    Path log = scratch.resolve("log");
    Files.deleteIfExists(archive);
    boolean rehearsed = runJava(
            jar,
            log,
            "-XX:DumpLoadedClassList=" + list,
            "-Djava.library.path=" + jar.getParent(),
            "io.bennu.cli.Rehearsal",
            scratch.toString())
        && Files.exists(list);
    if (rehearsed
        && runJava(
            jar,
            log,
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + list,
            "-XX:SharedArchiveFile=" + draft)
        && Files.exists(draft)) {
      Files.move(draft, archive, ATOMIC_MOVE);
    } else {
      System.err.println("./bennu will start slowly: it has no class archive. See " + log);
    }
    return rehearsed
        ? Files.readAllLines(list).stream()
            .map(line -> line.split(" ", 2)[0] + ".class")
            .collect(Collectors.toSet())
        : Set.of();
  }

  private static boolean runJava(Path jar, Path log, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-cp",
        jar.toString()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor()
        == 0;
  }
}
