package io.bennu.bench;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How to start a JVM like this one, in UTC so that all drivers agree on what a timestamp means. */
public record Jvm(String classpath, List<String> flags) {
  public static String ownClasspath() {
    return System.getProperty("java.class.path");
  }

  /** The jar or folder that a class came from. */
  static String home(Class<?> type) {
    return Path.of(
            URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()))
        .toString();
  }

  /** The entry of this JVM's classpath whose file name starts so. */
  static Optional<Path> jar(String start) {
    return Stream.of(ownClasspath().split(File.pathSeparator))
        .map(Path::of)
        .filter(entry -> String.valueOf(entry.getFileName()).startsWith(start))
        .findFirst();
  }

  List<String> allFlags() {
    return Stream.concat(
            Stream.of("-Duser.timezone=UTC", "-XX:+ExitOnOutOfMemoryError"), flags.stream())
        .toList();
  }

  /** The command, up to the main class. */
  List<String> java() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(allFlags());
    command.addAll(List.of("-cp", classpath));
    return command;
  }

  public ProcessBuilder command(String mainClass, String... args) {
    List<String> command = java();
    command.add(mainClass);
    command.addAll(List.of(args));
    return new ProcessBuilder(command);
  }
}
