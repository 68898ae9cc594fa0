package io.bennu.conformance.hbase;

import io.bennu.cluster.node.Node;
import io.bennu.conformance.cluster.ProbeNode;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/**
 * Two region servers whose jar also has {@link ProbeNode}. They run until the JVM ends, so a test
 * must leave them as it found them.
 *
 * @param hbase HBase's own client
 */
record ProbedCluster(LocalCluster processes, Path home, Connection hbase) {
  private static ProbedCluster shared;

  static synchronized ProbedCluster shared() throws IOException, InterruptedException {
    if (shared == null) {
      shared = start(2, Map.of());
    }
    return shared;
  }

  /** Another one. The variables are the script's. */
  static ProbedCluster start(int servers, Map<String, String> variables)
      throws IOException, InterruptedException {
    Path home = Files.createTempDirectory("bennu-hbase");
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("LOCAL_HBASE_JAR", jarWithProbe(home).toString());
    var processes = new LocalCluster(home, servers, environment);
    Configuration settings = processes.settings();
    settings.setInt(HConstants.HBASE_CLIENT_PAUSE, 20);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(processes, home)));
    return new ProbedCluster(processes, home, ConnectionFactory.createConnection(settings));
  }

  private static Path jarWithProbe(Path home) throws IOException {
    Path jar = Files.copy(Application.SERVER_JAR, home.resolve("probed.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Path folder = zip.getPath("BENNU-HBASE/cluster");
      for (Class<?> type : ProbeNode.class.getNestMembers()) {
        Application.copyClass(type, folder);
      }
      Files.writeString(
          folder.resolve("META-INF/services/" + Node.Factory.class.getName()),
          ProbeNode.Provider.class.getName());
    }
    return jar;
  }

  private static void stop(LocalCluster processes, Path home) {
    try {
      processes.close();
      PathUtils.deleteDirectory(home);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
