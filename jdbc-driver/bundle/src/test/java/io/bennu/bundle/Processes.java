package io.bennu.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts processes in a folder, which is also their home, and in the C locale. */
final class Processes implements AutoCloseable {
  static final String JAR = System.getProperty("bundle.jar");
  static final Path CHECKOUT = Path.of(JAR, "../..").normalize();
  static final String JAVA = System.getProperty("java.home") + "/bin/java";

  private final Path dir;
  private final List<Process> started = new ArrayList<>();

  Processes(Path dir) {
    this.dir = dir;
  }

  Process bennu(String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(JAVA, "-jar", JAR));
    command.addAll(List.of(args));
    return start(command.toArray(String[]::new));
  }

  Process start(String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(dir.toFile());
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("HOME", dir.toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    // The JVM announces this variable on standard error.
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    return start(builder);
  }

  Process start(ProcessBuilder builder) throws IOException {
    Process process = builder.redirectErrorStream(true).start();
    started.add(process);
    return process;
  }

  /** Standard output and standard error together. */
  static String output(Process process, int status) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(status);
    return output;
  }

  @Override
  public void close() {
    for (Process process : started) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
