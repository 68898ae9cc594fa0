package io.bennu.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;

/** A new database and a folder, for tests that move files in and out. */
record Scratch(String url, Path dir) {
  Scratch(Path dir) {
    this("jdbc:bennu:mem:" + UUID.randomUUID(), dir);
  }

  String path(String name) {
    return dir.resolve(name).toString();
  }

  String sql(String sql) {
    return Run.bennu("sql", url, "--format=csv", "-e", sql).output();
  }

  String read(String name) throws IOException {
    return Files.readString(dir.resolve(name));
  }

  /** Saves the text in a file of this name, and loads it. */
  Run load(String table, String name, String text, String... options) throws IOException {
    Files.writeString(dir.resolve(name), text);
    return run("load", table, name, options);
  }

  Run run(String command, String subject, String file, String... options) {
    return Run.bennu(Stream.concat(Stream.of(command, url, subject, path(file)), Stream.of(options))
        .toArray(String[]::new));
  }
}
