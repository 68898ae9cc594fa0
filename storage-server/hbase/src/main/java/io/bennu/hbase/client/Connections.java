package io.bennu.hbase.client;

import io.bennu.api.error.SqlError;
import io.bennu.cluster.base.Regions;
import io.bennu.hbase.client.HBaseAddress.Cluster;
import io.bennu.hbase.link.HBaseRegions;
import io.bennu.hbase.link.Retries;
import io.bennu.hbase.link.Shared;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.exceptions.ConnectionClosedException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.zookeeper.KeeperException;

/** Connects to HBase as a URL and the cluster's own settings say. */
final class Connections {
  private static final String HADOOP_AUTHENTICATION = "hadoop.security.authentication";
  private static final String KERBEROS = "kerberos";
  private static final int FIRST_CALL_MILLIS = 20_000;

  private static final Shared<Cluster, Connection> OPEN = new Shared<>(Duration.ofSeconds(10));

  private Connections() {}

  /** The databases of a cluster share a connection. Hadoop needs the context of its own thread. */
  static Regions regions(HBaseAddress address) {
    Cluster cluster = address.cluster();
    var held = OPEN.hold(
        cluster,
        () -> Shared.await(CompletableFuture.supplyAsync(() -> open(cluster), Shared.BACKGROUND)));
    String name = describe(held.value().getConfiguration());
    return new HBaseRegions(held.value(), false, address.namespace(), name, held::close);
  }

  private static Connection open(Cluster cluster) {
    Configuration settings = settings(cluster);
    try {
      Connection connection =
          ConnectionFactory.createConnection(settings, logIn(cluster, settings));
      try {
        checkReached(connection, describe(settings));
      } catch (RuntimeException e) {
        connection.close();
        throw e;
      }
      return connection;
    } catch (IOException e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot connect to %s: %s".formatted(describe(settings), e.getMessage()), e);
    }
  }

  /** Refuses at once what waiting would not mend. HBase's client would only try again. */
  private static void checkReached(Connection connection, String cluster) {
    try {
      Retries.reachMeta(connection, FIRST_CALL_MILLIS);
    } catch (IOException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof KeeperException) {
          throw SqlError.CANNOT_CONNECT.with(
              "Cannot find %s. Check that ZooKeeper answers there, and that HBase uses that znode."
                  .formatted(cluster),
              e);
        } else if (cause instanceof ConnectionClosedException
            || cause instanceof AccessDeniedException) {
          throw SqlError.CANNOT_CONNECT.with(
              "%s ends the connection. If it uses Kerberos or TLS, put its hbase-site.xml on the class path or in HBASE_CONF_DIR."
                  .formatted(cluster),
              e);
        }
      }
    }
  }

  private static String describe(Configuration settings) {
    String hosts = settings.get(HConstants.ZOOKEEPER_QUORUM);
    return "HBase at %s%s:%s"
        .formatted(
            hosts,
            hosts.matches(".*:\\d+") ? "" : ":" + settings.get(HConstants.ZOOKEEPER_CLIENT_PORT),
            settings.get(HConstants.ZOOKEEPER_ZNODE_PARENT));
  }

  /** The URL overrides HBASE_CONF_DIR, and that the class path. */
  static Configuration settings(Cluster cluster) {
    Configuration settings = readSiteFiles();
    if (!cluster.hosts().isEmpty()) {
      settings.set(HConstants.ZOOKEEPER_QUORUM, cluster.hosts());
      settings.unset(HConstants.CLIENT_ZOOKEEPER_QUORUM);
      settings.unset(HConstants.CLIENT_CONNECTION_REGISTRY_IMPL_CONF_KEY);
    } else if (settings.getResource("hbase-site.xml") == null
        && settingsFolder().isEmpty()) {
      throw SqlError.CANNOT_CONNECT.with(
          "The URL names no ZooKeeper host. Write jdbc:bennu:hbase:HOST:PORT, or put hbase-site.xml on the class path or in HBASE_CONF_DIR.");
    }
    if (!cluster.port().isEmpty()) {
      settings.set(HConstants.ZOOKEEPER_CLIENT_PORT, cluster.port());
    }
    if (!cluster.znode().isEmpty()) {
      settings.set(HConstants.ZOOKEEPER_ZNODE_PARENT, cluster.znode());
    }
    if (!cluster.principal().isEmpty()) {
      settings.set(User.HBASE_SECURITY_CONF_KEY, KERBEROS);
    }
    Retries.tune(settings);
    return settings;
  }

  private static String settingsFolder() {
    return System.getenv().getOrDefault("HBASE_CONF_DIR", "");
  }

  private static Configuration readSiteFiles() {
    String folder = settingsFolder();
    if (!folder.isEmpty() && !Files.isReadable(Path.of(folder, "hbase-site.xml"))) {
      throw SqlError.CANNOT_CONNECT.with(
          "HBASE_CONF_DIR is " + folder + ", which holds no readable hbase-site.xml.");
    }
    try {
      Configuration settings = HBaseConfiguration.create();
      for (String name : List.of("core-site.xml", "hbase-site.xml")) {
        Path file = Path.of(folder, name);
        if (!folder.isEmpty() && Files.exists(file)) {
          settings.addResource(file.toUri().toURL());
        }
      }
      settings.size(); // The files are parsed at the first use.
      return settings;
    } catch (IOException | RuntimeException e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot read hbase-site.xml or core-site.xml: " + e.getMessage(), e);
    }
  }

  /** A connection renews the ticket of a keytab. */
  private static User logIn(Cluster cluster, Configuration settings) throws IOException {
    if (!User.isHBaseSecurityEnabled(settings)) {
      return User.getCurrent();
    }
    if (settings.get("hbase.regionserver.kerberos.principal", "").isEmpty()) {
      throw new IOException("Kerberos needs the servers' principals. Put the cluster's"
          + " hbase-site.xml on the class path or in HBASE_CONF_DIR.");
    }
    settings.set(HADOOP_AUTHENTICATION, KERBEROS);
    UserGroupInformation.setConfiguration(settings);
    boolean inUrl = !cluster.principal().isEmpty();
    String principal =
        inUrl ? cluster.principal() : settings.get("hbase.client.keytab.principal", "");
    String keytab = inUrl ? cluster.keytab() : settings.get("hbase.client.keytab.file", "");
    if (principal.isEmpty()) {
      User current = User.getCurrent();
      if (!current.getUGI().hasKerberosCredentials()) {
        throw new IOException(
            "There is no Kerberos ticket. Run kinit, or end the URL with :PRINCIPAL:KEYTAB.");
      }
      return current;
    }
    if (!new File(keytab).canRead()) {
      throw new IOException("The keytab " + keytab + " cannot be read.");
    }
    // Hadoop puts this machine's name in the place of _HOST.
    return User.create(UserGroupInformation.loginUserFromKeytabAndReturnUGI(
        SecurityUtil.getServerPrincipal(principal, (String) null), keytab));
  }
}
