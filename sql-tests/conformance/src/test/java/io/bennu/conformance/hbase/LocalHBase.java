package io.bennu.conformance.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cluster.node.Node;
import io.bennu.conformance.cluster.ProbeNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/**
 * A cluster that {@code sql-tests/local-hbase} runs in a temporary folder, with {@link ProbeNode}
 * added to the jar. LOCAL_HBASE_VERSION and LOCAL_HBASE_JAR are passed on.
 */
public final class LocalHBase implements AutoCloseable {
  static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();
  static final Path JAR = CHECKOUT.resolve("target/bennu-hbase.jar");

  private static LocalHBase shared;

  private final Path home = Files.createTempDirectory("bennu-hbase");
  private final Map<String, String> environment;
  private final String url;
  private Connection connection;

  /** The environment may set the script's variables. */
  public LocalHBase(int servers, Map<String, String> environment) throws Exception {
    this.environment = new HashMap<>(environment);
    this.environment.put("LOCAL_HBASE_HOME", home.toString());
    this.environment.put("LOCAL_HBASE_JAR", jarWithProbe().toString());
    List<String> lines = run("start", "" + servers).lines().toList();
    url = lines.get(lines.size() - 1);
  }

  /** Two region servers, until the JVM ends. A test must leave them as it found them. */
  public static synchronized LocalHBase shared() {
    if (shared == null) {
      try {
        shared = new LocalHBase(2, Map.of());
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  private Path jarWithProbe() throws IOException {
    Path jar = Files.copy(
        Path.of(System.getenv().getOrDefault("LOCAL_HBASE_JAR", JAR.toString())),
        home.resolve("probed.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Path folder = zip.getPath("BENNU-HBASE/cluster");
      for (Class<?> type : ProbeNode.class.getNestMembers()) {
        String name = type.getName().replace('.', '/') + ".class";
        try (InputStream in = type.getResourceAsStream("/" + name)) {
          Files.createDirectories(folder.resolve(name).getParent());
          Files.copy(in, folder.resolve(name));
        }
      }
      Files.writeString(
          folder.resolve("META-INF/services/" + Node.Factory.class.getName()),
          ProbeNode.Provider.class.getName());
    }
    return jar;
  }

  /** Runs the script, and returns what it prints. */
  public String run(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, CHECKOUT.resolve("sql-tests/local-hbase").toString());
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process script = builder.start();
    String output = new String(script.getInputStream().readAllBytes(), UTF_8);
    assertThat(script.waitFor()).as(output).isZero();
    return output;
  }

  public String url() {
    return url;
  }

  public Path home() {
    return home;
  }

  /** HBase's own client. Leave it open. */
  public synchronized Connection hbase() throws IOException {
    if (connection == null) {
      Configuration settings = HBaseConfiguration.create();
      settings.set(HConstants.ZOOKEEPER_QUORUM, url.substring("jdbc:bennu:hbase:".length()));
      settings.setInt(HConstants.HBASE_CLIENT_PAUSE, 20);
      connection = ConnectionFactory.createConnection(settings);
    }
    return connection;
  }

  @Override
  public void close() {
    try {
      if (connection != null) {
        connection.close();
      }
      run("stop");
      PathUtils.deleteDirectory(home);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
