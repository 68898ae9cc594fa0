package io.bennu.conformance.hbase;

import static io.bennu.conformance.hbase.Application.JDBC_JAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kerberos and HBase's ACLs, set up as the guide says. Every client is a process, as Hadoop keeps
 * its log-in in static fields.
 */
@Tag("hbase")
class SecureClusterTest {
  private static final String ADMIN = ";user=root;password=long enough";
  private static final String SENSOR = ";user=sensor;password=long as well";

  @TempDir
  static Path folder;

  private static MiniKdc kdc;
  private static LocalCluster cluster;
  private static Application application;

  @BeforeAll
  static void start() throws Exception {
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    kdc = new MiniKdc(settings, folder.toFile());
    kdc.start();
    for (String user : List.of("hbase/localhost", "front", "guest", "reader", "stranger")) {
      kdc.createPrincipal(keytab(user).toFile(), user);
    }
    // Bennu's coprocessor comes first, which is the order in which it could skip HBase's check.
    String site = """
        hadoop.security.authentication=kerberos
        hbase.security.authentication=kerberos
        hbase.rpc.protection=privacy
        hbase.master.kerberos.principal=%1$s
        hbase.master.keytab.file=%2$s
        hbase.regionserver.kerberos.principal=%1$s
        hbase.regionserver.keytab.file=%2$s
        hbase.security.authorization=true
        hbase.coprocessor.master.classes=%3$s
        hbase.coprocessor.regionserver.classes=%3$s
        hbase.coprocessor.region.classes=io.bennu.hbase.BennuCoprocessor,%3$s
        """.formatted(
            "hbase/localhost@" + kdc.getRealm(),
            keytab("hbase/localhost"),
            "org.apache.hadoop.hbase.security.access.AccessController");
    cluster = new LocalCluster(
        folder.resolve("hbase"),
        2,
        Map.of(
            "LOCAL_HBASE_JAR",
            Application.SERVER_JAR.toString(),
            "LOCAL_HBASE_HEAP",
            "1g",
            "LOCAL_HBASE_OPTS",
            realm(),
            "LOCAL_HBASE_SETTINGS",
            site));
    application = client();
    application.environment.put("HBASE_CONF_DIR", folder.resolve("hbase/conf").toString());
    hbaseShell("hbase/localhost", "namespace", "front=RWC", "reader=R");
    assertThat(application.run(
            as("front"),
            "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR, hidden VARCHAR) SPLIT ON (2)",
            "UPSERT INTO t VALUES (1, 'one', 'x'), (2, 'two', 'y')",
            "CREATE VIEW shown AS SELECT k, v FROM t",
            "CREATE TABLE dropped (k INTEGER PRIMARY KEY)",
            "DROP TABLE dropped",
            "CREATE USER root PASSWORD 'long enough' ADMIN",
            "CREATE USER sensor PASSWORD 'long as well'",
            "GRANT SELECT ON shown TO sensor",
            "GRANT UPSERT ON t TO sensor"))
        .isEmpty();
    hbaseShell("hbase/localhost", "door", "guest=R");
  }

  @AfterAll
  static void stop() throws Exception {
    try (LocalCluster running = cluster) {
      kdc.stop();
    }
  }

  private static Path keytab(String user) {
    return folder.resolve(user.replace('/', '-') + ".keytab");
  }

  private static String realm() {
    return "-Djava.security.krb5.conf=" + kdc.getKrb5conf();
  }

  private static Application client() throws IOException {
    Application client = new Application(folder, JDBC_JAR);
    client.flags.add(realm());
    return client;
  }

  private static String as(String user) {
    return "%s:/hbase:%s@%s:%s".formatted(cluster.url(), user, kdc.getRealm(), keytab(user));
  }

  private static String hbaseShell(String user, String... words) throws Exception {
    String conf = folder.resolve("hbase/conf/hbase-site.xml").toString();
    String output = JavaProcess.run(
        folder,
        realm(),
        Shell.class.getName(),
        conf,
        user,
        keytab(user).toString(),
        String.join(" ", words));
    return output.lines().reduce("", (earlier, last) -> last);
  }

  @Test
  void anAdminWithRightsOnTheNamespaceHasEverything() throws Exception {
    assertThat(application
            .run(as("front") + ADMIN, "SELECT hidden FROM t WHERE k < 3 ORDER BY k")
            .lines())
        .containsExactly("x", "y");
    assertThat(hbaseShell("front", "scan")).matches("[1-9] rows");
  }

  @Test
  void aUserWhoMayOnlyReadTheDoorHasItsGrantsAndNoRawRows() throws Exception {
    assertThat(application.run(
            as("guest") + SENSOR,
            "UPSERT INTO t (k, v) VALUES (3, 'three')",
            "SELECT v FROM shown WHERE k > 1 ORDER BY k",
            "SELECT hidden FROM t"))
        .startsWith("two\nthree\n42501");
    assertThat(hbaseShell("guest", "scan")).isIn("denied", "0 rows");
  }

  @Test
  void anAdminsPasswordDoesNotGetPastHBasesAcls() throws Exception {
    for (String user : List.of("guest", "reader", "stranger")) {
      assertThat(application.run(as(user) + ADMIN, "UPSERT INTO t (k) VALUES (9)"))
          .startsWith("42501 HBase denies access");
    }
  }

  @Test
  void theKeytabMayBeInHBaseSiteXml() throws Exception {
    Path settings = Files.createDirectory(folder.resolve("client"));
    Files.writeString(
        settings.resolve("hbase-site.xml"),
        Files.readString(folder.resolve("hbase/conf/hbase-site.xml"))
            .replace("</configuration>", """
                <property><name>hbase.client.keytab.principal</name><value>front</value></property>
                <property><name>hbase.client.keytab.file</name><value>%s</value></property>
                </configuration>""".formatted(keytab("front"))));
    Application client = client();
    client.environment.put("HBASE_CONF_DIR", settings.toString());
    assertThat(client.run("jdbc:bennu:hbase:" + ADMIN + ";tls=true", "SELECT v FROM t WHERE k = 1"))
        .isEqualTo("one");
  }

  @Test
  void aLogInThatKerberosRefusesSaysWhy() throws Exception {
    assertThat(application.run(as("front").replace("front.keytab", "guest.keytab")))
        .startsWith("08001")
        .contains("guest.keytab");
    assertThat(application.run(as("front") + "2"))
        .startsWith("08001")
        .contains("keytab2 cannot be read");
    assertThat(application.run(cluster.url())).startsWith("08001").contains("Kerberos");
    assertThat(client().run(cluster.url())).startsWith("08001").contains("hbase-site.xml");
    assertThat(client().run(as("front"))).startsWith("08001").contains("hbase-site.xml");
  }

  /** Does what the guide does in HBase's shell. Takes the settings, a user, a keytab, a command. */
  public static final class Shell {
    private Shell() {}

    public static void main(String[] arguments) throws Exception {
      Configuration settings = HBaseConfiguration.create();
      settings.addResource(Path.of(arguments[0]).toUri().toURL());
      UserGroupInformation.setConfiguration(settings);
      UserGroupInformation.loginUserFromKeytab(arguments[1], arguments[2]);
      List<String> words = List.of(arguments[3].split(" ", -1));
      try (Connection hbase = ConnectionFactory.createConnection(settings);
          Admin admin = hbase.getAdmin()) {
        if (words.get(0).equals("scan")) {
          System.out.println(scan(hbase));
          return;
        }
        boolean namespace = words.get(0).equals("namespace");
        if (namespace) {
          admin.createNamespace(NamespaceDescriptor.create("bennu").build());
        }
        for (String grant : words.subList(1, words.size())) {
          String[] parts = grant.split("=", 2);
          var rights = namespace
              ? Permission.newBuilder("bennu")
              : Permission.newBuilder(TableName.valueOf("bennu:DOOR"));
          rights.withActionCodes(parts[1].getBytes(UTF_8));
          admin.grant(new UserPermission(parts[0], rights.build()), false);
        }
      }
    }

    private static String scan(Connection hbase) {
      try (var rows =
          hbase.getTable(TableName.valueOf("bennu:SYSTEM")).getScanner(new Scan().setLimit(5))) {
        Result[] found = rows.next(5);
        return found.length + " rows";
      } catch (IOException e) {
        return e.toString().contains("AccessDenied") ? "denied" : e.toString();
      }
    }
  }
}
