package io.bennu.bundle;

import static io.bennu.bundle.Processes.CHECKOUT;
import static io.bennu.bundle.Processes.JAR;
import static io.bennu.bundle.Processes.JAVA;
import static io.bennu.bundle.Processes.output;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the real jar, in JVMs of its own and in the C locale. */
@Timeout(value = 180, threadMode = ThreadMode.SEPARATE_THREAD)
class BundleIT {
  /** From Java 24 on, the JVM says this when a library loads native code, as RocksDB does. */
  private static final String NATIVE_CODE_NOTICE =
      "WARNING: A restricted method .*\n.*org.rocksdb.*\n(WARNING: .*\n){2}\n";

  @TempDir
  Path dir;

  private Processes processes;

  @BeforeEach
  void prepare() {
    processes = new Processes(dir);
  }

  @AfterEach
  void stopProcesses() {
    processes.close();
  }

  /** This JDK, and those of Java 17 or later that are installed beside it. */
  static Set<Path> jdks() throws IOException {
    Set<Path> jdks = new TreeSet<>();
    Path own = Path.of(System.getProperty("java.home")).toRealPath();
    jdks.add(own);
    try (DirectoryStream<Path> beside = Files.newDirectoryStream(own.getParent())) {
      for (Path jdk : beside) {
        Path release = jdk.resolve("release");
        if (Files.exists(release)
            && Files.readString(release).matches("(?s).*JAVA_VERSION=\"(1[7-9]|[2-9]\\d).*")) {
          jdks.add(jdk.toRealPath());
        }
      }
    }
    return jdks;
  }

  @Test
  void onlyTheStandInsAndTheCellApiAreVisible() throws IOException {
    try (ZipFile jar = new ZipFile(JAR)) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .filteredOn(name -> name.endsWith(".class") && !name.startsWith("BENNU-INF/"))
          .filteredOn(name -> !name.startsWith("io/bennu/cells/"))
          .containsExactlyInAnyOrder(
              "io/bennu/bundle/NativeLibrary.class",
              "io/bennu/bundle/PrivateClasses.class",
              "io/bennu/bundle/PrivateClasses$Shared.class",
              "io/bennu/cli/Main.class",
              "io/bennu/jdbc/BennuDataSource.class",
              "io/bennu/jdbc/BennuDriver.class");
    }
  }

  /** Listing a class's fields has the JVM verify it. */
  @Test
  void everyClassThatTheBuildRewroteIsValid() throws Exception {
    URL folder = URI.create("jar:" + Path.of(JAR).toUri() + "!/BENNU-INF/").toURL();
    URL[] path = {folder, Path.of(JAR).toUri().toURL()};
    try (ZipFile jar = new ZipFile(JAR);
        URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      List<String> names = jar.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.startsWith("BENNU-INF/io/bennu/") && name.endsWith(".class"))
          .map(name -> name.replaceAll("^BENNU-INF/|\\.class$", "").replace('/', '.'))
          .toList();
      assertThat(names).anyMatch(name -> name.contains("$$"));
      for (String name : names) {
        Class<?> type = loader.loadClass(name);
        assertThatNoException().as(name).isThrownBy(type::getDeclaredFields);
        assertThat(type.getNestHost().getName()).doesNotContain("$$");
      }
    }
  }

  @Test
  void aDamagedCopyOfTheNativeLibraryIsReplaced() throws Exception {
    Path temporary = Files.createDirectory(dir.resolve("tmp"));
    String[] command = {
      JAVA,
      "-Djava.io.tmpdir=" + temporary,
      "-jar",
      JAR,
      "sql",
      "jdbc:bennu:file:data",
      "--format=csv",
      "-e",
      "SELECT 1 a"
    };
    assertThat(output(processes.start(command), 0)).isEqualTo("A\n1\n");
    Path copy;
    try (Stream<Path> files = Files.walk(temporary)) {
      copy = files.filter(Files::isRegularFile).findFirst().orElseThrow();
    }
    long size = Files.size(copy);
    Files.writeString(copy, "cut short");
    assertThat(output(processes.start(command), 0)).isEqualTo("A\n1\n");
    assertThat(copy).hasSize(size);
  }

  @Test
  void anUnusableTemporaryFolderIsNamed() throws Exception {
    String missing = "-Djava.io.tmpdir=" + dir.resolve("missing");
    Process query = processes.start(
        JAVA, missing, "-jar", JAR, "sql", "jdbc:bennu:file:data", "-e", "SELECT 1");
    assertThat(output(query, 1)).contains(dir.resolve("missing").toString(), "noexec", "58030");
  }

  @Test
  void everyLibraryHasItsLicence() throws IOException {
    try (ZipFile jar = new ZipFile(JAR)) {
      String folder = "META-INF/licenses/";
      String listed =
          new String(jar.getInputStream(jar.getEntry(folder + "README.md")).readAllBytes(), UTF_8);
      List<String> shipped = jar.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.startsWith(folder) && name.contains("LICENSE"))
          .map(name -> Path.of(name).getName(2).toString())
          .toList();

      assertThat(System.getProperty("bundle.contents").split(File.pathSeparator))
          .extracting(library -> Path.of(library).getFileName().toString())
          .filteredOn(library -> !library.startsWith("bennu-") && !shipped.contains(library))
          .isNotEmpty()
          .allSatisfy(library -> assertThat(listed)
              .as(library)
              .containsAnyOf(
                  "`" + library.replaceFirst("-\\d.*", "") + "`",
                  "`" + library.replaceFirst("-.*", "") + "-*`"));
    }
  }

  @Test
  void anApplicationFindsTheDriverAndHearsNothingElse() throws Exception {
    Process application = processes.start(
        JAVA, "-cp", classpath(), Application.class.getName(), "jdbc:bennu:file:data");

    assertThat(output(application, 0))
        .isEqualTo("Grey Heron\nsame context: true\nio.bennu.jdbc.BennuDriver\n");
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void worksWithNoFlagsBesideOtherReleasesOfItsLibraries(Path jdk) throws Exception {
    String java = jdk.resolve("bin/java").toString();
    Process server =
        processes.start(java, "-jar", JAR, "server", "--data", "served", "--port", "0");
    String url = server.inputReader(UTF_8).readLine().replace("Bennu is ready at ", "");
    String classpath =
        classpath() + File.pathSeparator + System.getProperty("other.libraries") + "/*";
    Process application = processes.start(
        java, "-cp", classpath, CrowdedApplication.class.getName(), url, "jdbc:bennu:file:data");

    assertThat(output(application, 0).replaceFirst(NATIVE_CODE_NOTICE, "")).isEqualTo("""
        Grey Heron
        Grey Heron
        calcite-core.jar
        guava.jar
        netty-common.jar
        protobuf-java.jar
        """);
    server.toHandle().destroy();
    assertThat(server.inputReader(UTF_8).lines()).allMatch(line -> line.contains("Z INFO "));
  }

  @Test
  void theDemoRunsFromACopyOfTheJar() throws Exception {
    Files.copy(Path.of(JAR), dir.resolve("copy.jar"));

    assertThat(output(processes.start(JAVA, "-jar", "copy.jar", "demo"), 0)).contains("CurrentSCN");
  }

  @Test
  void theScriptStartsFromTheClassArchive() throws Exception {
    Process query = processes.start(
        "env",
        "BENNU_OPTS=-Xlog:class+load",
        CHECKOUT.resolve("bennu").toString(),
        "sql",
        "jdbc:bennu:mem:a",
        "-e",
        "SELECT 1");

    assertThat(
            output(query, 0).lines().filter(line -> line.contains(" io.bennu.jdbc.BennuDriver ")))
        .singleElement()
        .asString()
        .contains("source: shared objects file");
  }

  @Test
  void aPoolCanNameTheDriverAndKeepsItsOwnLibraries() throws Exception {
    String logger = "org.slf4j.Logger";
    String classpath = classpath(
        HikariDataSource.class,
        Class.forName(logger),
        Class.forName("org.slf4j.nop.NOPServiceProvider"));
    Process application = processes.start(
        JAVA, "-cp", classpath, PooledApplication.class.getName(), "jdbc:bennu:mem:a", logger);

    assertThat(output(application, 0)).isEqualTo("schema: null\nGrey Heron\nshared: false\n");
  }

  @Test
  void theScriptRunsAServerThatStopsCleanlyAndKeepsItsData() throws Exception {
    Path script = Files.createSymbolicLink(dir.resolve("link"), CHECKOUT.resolve("bennu"));
    Process server =
        processes.start(script.toString(), "server", "--data", "my data", "--port", "0");
    String ready = server.inputReader(UTF_8).readLine();
    Files.delete(script);
    assertThat(ready).matches("Bennu is ready at jdbc:bennu://127\\.0\\.0\\.1:\\d+");
    String url = ready.substring(ready.indexOf("jdbc:"));
    Files.writeString(
        dir.resolve("write.sql"),
        "CREATE TABLE t (k VARCHAR PRIMARY KEY); UPSERT INTO t VALUES ('日本')");

    assertThat(output(processes.bennu("sql", url, "-f", "write.sql"), 0))
        .isEqualTo("1 row changed\n");
    assertThat(output(processes.bennu("server", "--data", "my data", "--port", "0"), 1))
        .hasLineCount(1)
        .contains("SQLState 55006");
    server.toHandle().destroy();
    assertThat(server.waitFor()).isZero();
    assertThat(server.inputReader(UTF_8).lines().toList())
        .last()
        .asString()
        .endsWith("INFO  Stopped.");

    Process query =
        processes.bennu("sql", "jdbc:bennu:file:my data", "--format=csv", "-e", "SELECT k FROM t");
    assertThat(output(query, 0)).isEqualTo("K\n日本\n");
  }

  private static String classpath(Class<?>... libraries) {
    List<String> entries = new ArrayList<>(List.of(JAR, location(Application.class)));
    for (Class<?> library : libraries) {
      entries.add(location(library));
    }
    return String.join(File.pathSeparator, entries);
  }

  private static String location(Class<?> type) {
    String url = type.getProtectionDomain().getCodeSource().getLocation().toString();
    return Path.of(URI.create(url)).toString();
  }
}
