package io.bennu.conformance.hbase;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.hbase.Application.HBASE_JAR;
import static io.bennu.conformance.hbase.Application.JDBC_JAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a client with the two jars finds its cluster, and what it says if it cannot. */
@Tag("hbase")
class HBaseJarTest {
  private static final String QUERY = "SELECT v FROM t";

  private static ProbedCluster cluster;
  private static HBaseDatabase database;
  private static Path driverAlone;

  @TempDir
  Path folder;

  @BeforeAll
  static void fill(@TempDir Path elsewhere) throws Exception {
    cluster = ProbedCluster.shared();
    database = new HBaseDatabase(cluster.processes().url());
    try (Connection connection = DriverManager.getConnection(database.url() + ";loginTimeout=90")) {
      Sql.run(
          connection,
          "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)",
          "UPSERT INTO t VALUES (1, 'found')");
    }
    driverAlone = Files.copy(JDBC_JAR, elsewhere.resolve("driver.jar"));
  }

  @AfterAll
  static void drop() {
    database.close();
  }

  @Test
  void theJarsWorkInEitherOrderOrSideBySideOrInAToolsLoader() throws Exception {
    Application tool = new Application(folder);
    tool.flags.add("-Djars=" + driverAlone + File.pathSeparator + HBASE_JAR);
    for (Application each : List.of(
        new Application(folder, driverAlone, HBASE_JAR),
        new Application(folder, HBASE_JAR, driverAlone),
        new Application(folder, JDBC_JAR),
        tool)) {
      assertThat(each.run(database.url(), QUERY)).isEqualTo("found");
    }
  }

  @Test
  void theyWorkOnTheNewerJdksThatAreInstalled() throws Exception {
    Application application = new Application(folder, JDBC_JAR);
    try (Stream<Path> siblings = Files.list(application.javaHome.getParent())) {
      for (Path home : siblings.filter(each -> !Files.isSymbolicLink(each)).toList()) {
        if (!isJdk17OrLater(home)) {
          continue;
        }
        application.javaHome = home;
        assertThat(application.run(database.url(), QUERY)).as("%s", home).endsWith("found");
      }
    }
  }

  private static boolean isJdk17OrLater(Path home) throws IOException {
    Path release = home.resolve("release");
    return Files.exists(release)
        && Files.readString(release).matches("(?s).*JAVA_VERSION=\"(1[7-9]|[2-9]\\d).*");
  }

  @Test
  void neitherJarShowsALibraryAndTheDriversHasNoHadoop() throws Exception {
    try (JarFile hbase = new JarFile(HBASE_JAR.toFile());
        JarFile jdbc = new JarFile(JDBC_JAR.toFile())) {
      assertThat(hbase.stream().map(ZipEntry::getName))
          .allMatch(
              name -> name.matches(
                  "BENNU-HBASE/.*|META-INF/(licenses/.*|MANIFEST.MF)|io/bennu/hbase/BennuCoprocessor.*"))
          .noneMatch(name -> name.contains("librocksdb"));
      assertThat(jdbc.stream().map(ZipEntry::getName)).noneMatch(name -> name.contains("hadoop"));
    }
  }

  @Test
  void aMissingJarOrOneOfAnotherBuildIsNamed() throws Exception {
    assertThat(new Application(folder, driverAlone).run(database.url()))
        .startsWith("08001 An HBase URL needs bennu-hbase.jar");
    Path other = Files.copy(HBASE_JAR, folder.resolve("other.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(other)) {
      Files.writeString(zip.getPath("BENNU-HBASE/bennu-build"), "abc");
    }
    assertThat(new Application(folder, driverAlone, other).run(database.url()))
        .startsWith("08001")
        .contains("bennu-hbase.jar of build abc");
  }

  @Test
  void aBareUrlTakesTheClusterFromHBaseSiteXml() throws Exception {
    String url = "jdbc:bennu:hbase:?namespace=" + database.namespace();
    Path settings = Files.createDirectory(folder.resolve("the settings"));
    Path site = settings.resolve("hbase-site.xml");
    String text = Files.readString(cluster.home().resolve("conf/hbase-site.xml"));
    Files.writeString(site, "\uFEFF" + text.replace("\n", "\r\n"));
    assertThat(new Application(folder, JDBC_JAR, settings).run(url, QUERY)).isEqualTo("found");
    Application application = new Application(folder, JDBC_JAR);
    assertThat(application.run(url)).startsWith("08001 The URL names no ZooKeeper host");
    application.environment.put("HBASE_CONF_DIR", settings.toString());
    assertThat(application.run(url, QUERY)).isEqualTo("found");
    Files.writeString(site, text.replace("</configuration>", ""));
    assertThat(application.run(url)).startsWith("08001 Cannot read hbase-site.xml");
    Files.delete(site);
    assertThat(application.run(url)).startsWith("08001 HBASE_CONF_DIR is");
  }

  @Test
  void aClusterThatIsNotThereIsAConnectionError() throws Exception {
    String url;
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = "jdbc:bennu:hbase:127.0.0.1:" + silent.getLocalPort();
      assertThat(refusal(url + ":/a;loginTimeout=1")).contains("did not answer");
    }
    for (String absent : List.of(url + ":/b", cluster.processes().url() + ":/other")) {
      assertThat(refusal(absent + ";loginTimeout=60"))
          .contains("Cannot find HBase at " + absent.replace("jdbc:bennu:hbase:", ""));
    }
  }

  @Test
  void askingForTlsIsNotIgnored() {
    assertThat(refusal(database.url() + ";tls=true")).contains("would not encrypt");
  }

  private static String refusal(String url) {
    return fails("08001", () -> DriverManager.getConnection(url)).getMessage();
  }
}
