package io.bennu.conformance.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.ServerName;

/**
 * A cluster of real processes that one test has to itself, run by {@code sql-tests/local-hbase}.
 */
public final class LocalCluster implements AutoCloseable {
  private static final Path SCRIPT = Path.of("../local-hbase");

  private final Path home;
  private final Map<String, String> environment;
  private final int servers;
  private final String url;

  /** The variables are the script's. */
  public LocalCluster(Path home, int servers, Map<String, String> environment)
      throws IOException, InterruptedException {
    // A first connection creates its database.
    DriverManager.setLoginTimeout(120);
    this.home = home;
    this.environment = environment;
    this.servers = servers;
    List<String> lines = run("start", Integer.toString(servers));
    this.url = lines.get(lines.size() - 1);
  }

  public String url() {
    return url;
  }

  /** For HBase's own client. */
  public Configuration settings() {
    Configuration settings = HBaseConfiguration.create();
    settings.addResource(
        new org.apache.hadoop.fs.Path(home.resolve("conf/hbase-site.xml").toUri()));
    return settings;
  }

  /** The script's name for a region server that runs. */
  public String nameOf(ServerName server) throws IOException {
    for (int i = 1; i <= servers; i++) {
      if (Files.readString(home.resolve("region" + i + ".log"))
          .contains("Serving as " + server.getServerName())) {
        return "region" + i;
      }
    }
    throw new IllegalArgumentException("no process is " + server);
  }

  /** Returns what the script prints. */
  public List<String> run(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(SCRIPT.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    builder.environment().put("LOCAL_HBASE_HOME", home.toString());
    Process script = builder.start();
    String output = new String(script.getInputStream().readAllBytes(), UTF_8);
    assertThat(script.waitFor()).as(output).isZero();
    return output.lines().toList();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    run("stop");
  }
}
