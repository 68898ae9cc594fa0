package io.bennu.bench;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** How to start a JVM like this one, in UTC so that all drivers agree on what a timestamp means. */
public record Jvm(String classpath, List<String> flags) {
  public static String ownClasspath() {
    return System.getProperty("java.class.path");
  }

  /** Where the benchmark's own classes are. */
  static Path benchmark() {
    return Path.of(
        URI.create(Jvm.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  public ProcessBuilder command(String mainClass, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Duser.timezone=UTC", "-XX:+ExitOnOutOfMemoryError"));
    command.addAll(flags);
    command.addAll(List.of("-cp", classpath, mainClass));
    command.addAll(List.of(args));
    return new ProcessBuilder(command);
  }
}
