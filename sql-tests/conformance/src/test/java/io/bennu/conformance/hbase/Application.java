package io.bennu.conformance.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** A user's program in a JVM of its own, which has only the packaged jars. */
final class Application {
  private static final Path TARGET = Path.of("../../target").toAbsolutePath().normalize();
  static final Path JDBC_JAR = TARGET.resolve("bennu-jdbc.jar");
  static final Path HBASE_JAR = TARGET.resolve("bennu-hbase.jar");
  static final Path SERVER_JAR =
      Path.of(System.getenv().getOrDefault("LOCAL_HBASE_JAR", HBASE_JAR.toString()));

  final Map<String, String> environment = new HashMap<>();
  final List<String> flags = new ArrayList<>();
  Path javaHome = Path.of(System.getProperty("java.home"));

  private final Path folder;
  private final List<String> classPath = new ArrayList<>();

  Application(Path folder, Path... classPath) throws IOException {
    this.folder = folder;
    copyClass(Program.class, folder.resolve("classes"));
    this.classPath.add(folder.resolve("classes").toString());
    List.of(classPath).forEach(each -> this.classPath.add(each.toString()));
  }

  static void copyClass(Class<?> type, Path folder) throws IOException {
    String name = type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream("/" + name)) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.copy(in, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /** All that it prints: the first column of each row, and a failure's SQLState and message. */
  String run(String url, String... statements) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(
        List.of(javaHome.resolve("bin/java").toString(), "-XX:TieredStopAtLevel=1"));
    command.addAll(flags);
    command.addAll(
        List.of("-cp", String.join(File.pathSeparator, classPath), Program.class.getName(), url));
    command.addAll(List.of(statements));
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().keySet().removeAll(List.of("HBASE_CONF_DIR", "JAVA_TOOL_OPTIONS"));
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(3, TimeUnit.MINUTES))
          .as("The JVM ends by itself")
          .isTrue();
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(output, UTF_8).strip();
  }

  /** It leaves its connection open. {@code -Djars} has it load the driver as DBeaver does. */
  public static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws Exception {
      ClassLoader loader = Program.class.getClassLoader();
      if (System.getProperty("jars") != null) {
        List<URL> jars = new ArrayList<>();
        for (String jar : System.getProperty("jars").split(File.pathSeparator, -1)) {
          jars.add(Path.of(jar).toUri().toURL());
        }
        loader = new URLClassLoader(jars.toArray(URL[]::new), loader);
      }
      var driver = (Driver)
          loader.loadClass("io.bennu.jdbc.BennuDriver").getConstructor().newInstance();
      Properties patient = new Properties();
      patient.setProperty("loginTimeout", "90");
      try {
        Statement statement = driver.connect(arguments[0], patient).createStatement();
        for (int i = 1; i < arguments.length; i++) {
          if (statement.execute(arguments[i])) {
            for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
              System.out.println(rows.getString(1));
            }
          }
        }
      } catch (SQLException e) {
        System.out.println(e.getSQLState() + " " + e.getMessage());
      }
    }
  }
}
