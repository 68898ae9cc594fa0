package io.bennu.bench.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Times whole processes. */
public final class Processes {
  private Processes() {}

  /** Returns the nanoseconds from its start to its end, and fails if it does. */
  public static double time(Path output, List<String> program, String... args) throws SQLException {
    Path errors = output.resolveSibling("errors");
    ProcessBuilder command = new ProcessBuilder(
            Stream.concat(program.stream(), Stream.of(args)).toList())
        .redirectOutput(output.toFile())
        .redirectError(errors.toFile());
    try {
      long start = System.nanoTime();
      int status = command.start().waitFor();
      long nanos = System.nanoTime() - start;
      if (status != 0) {
        throw new SQLException(args[0] + " failed: " + Files.readString(errors).strip());
      }
      return (double) nanos;
    } catch (IOException | InterruptedException e) {
      throw new SQLException(e.getMessage(), e);
    }
  }
}
