package io.bennu.conformance.copy;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Lists;
import io.bennu.conformance.TestDatabase;
import io.bennu.conformance.TestDatabase.Kind;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies from a real Phoenix, in which it makes and drops the schemas CP, OTHER and ODD. */
@EnabledIfSystemProperty(named = "bennu.phoenix.url", matches = ".+")
class PhoenixCopyTest {
  private static final String URL = System.getProperty("bennu.phoenix.url");
  private static final String CLASS_PATH = System.getProperty("bennu.phoenix.classpath");

  @BeforeAll
  static void fill() throws Exception {
    // It looks for drivers once, and must not do so in Phoenix's class loader.
    assertThat(DriverManager.getDriver("jdbc:bennu:mem:")).isNotNull();
    inPhoenix("phoenix-drop.sql", "phoenix.sql");
  }

  @AfterAll
  static void empty() throws Exception {
    inPhoenix("phoenix-drop.sql");
  }

  private static void inPhoenix(String... scripts) throws Exception {
    List<URL> entries = new ArrayList<>();
    for (String entry : CLASS_PATH.split(File.pathSeparator, -1)) {
      entries.add(Path.of(entry).toUri().toURL());
    }
    var loader =
        new URLClassLoader(entries.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    ClassLoader earlier = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      Driver driver = ServiceLoader.load(Driver.class, loader).stream()
          .filter(each -> each.type().getSimpleName().equals("PhoenixDriver"))
          .findFirst()
          .orElseThrow()
          .get();
      for (String script : scripts) {
        Scripts.run(
            tenant -> {
              Properties properties = new Properties();
              properties.setProperty("AutoCommit", "true");
              if (!tenant.isEmpty()) {
                properties.setProperty("TenantId", tenant);
              }
              return driver.connect(URL, properties);
            },
            Scripts.statements(script));
      }
    } finally {
      Thread.currentThread().setContextClassLoader(earlier);
    }
  }

  private static Copy copy(TestDatabase target, String... choice) {
    return Copy.run(
        Stream.concat(Stream.of(URL, target.url(), "--classpath", CLASS_PATH), Stream.of(choice))
            .toArray(String[]::new));
  }

  private static List<String> tables(Connection connection) throws SQLException {
    return rows(connection, "SELECT table_name FROM system.catalog WHERE table_type = 'u'");
  }

  @ParameterizedTest
  @CsvSource({"FILE", "AVATICA", "CLUSTER"})
  void objectsAndValuesArrive(Kind kind) throws Exception {
    try (TestDatabase target = TestDatabase.create(kind);
        Connection connection = target.connect()) {
      run(connection, "CREATE TABLE cp.\"ASSET$COPY00AA11\" (k INTEGER)");
      Copy copy = copy(target, "--schema=cp", "--schema=other");
      assertThat(copy.output()).contains("CP.EVENT: 3 rows", "CP.ASSET (4 dynamic columns): 1 row");
      assertThat(copy.err()).contains("The TTL of CP.Mixed counts from now");
      assertThat(tables(connection))
          .containsExactly("ASSET", "EVENT", "EVERY_TYPE", "LEVEL", "Mixed", "TICKET");
      List<String> expected = Scripts.statements("phoenix-answers.sql");
      List<String> answers = Scripts.run(
          tenant -> tenant.isEmpty() ? target.connect() : target.connect("TenantId=" + tenant),
          Lists.map(expected, line -> line.split(" -> ", 2)[0]));
      assertThat(Lists.filter(answers, answer -> !expected.contains(answer))).isEmpty();
      fails("2200H", () -> rows(connection, "SELECT NEXT VALUE FOR cp.spent"));
    }
  }

  @Test
  void whatCannotBeCopiedIsNamed() throws Exception {
    try (TestDatabase target = TestDatabase.create(Kind.MEM);
        Connection connection = target.connect()) {
      assertThat(copy(target, "--schema=odd", "--schema=other").error())
          .contains(
              "Not copied: table ODD.BASE: it holds rows of view ODD.KEYED",
              "Not copied: view ODD.KEYED",
              "Not copied: view ODD.SAMPLED",
              "Not copied: view OTHER.SPARE: it lies on table CP.ASSET",
              "lacks 4 things");
      assertThat(tables(connection)).containsExactly("FINE");
    }
  }

  @Test
  void aTakenNameOrAFailureLeavesNothing() throws Exception {
    try (TestDatabase target = TestDatabase.create(Kind.MEM);
        Connection owner = target.connect()) {
      run(owner, "CREATE TABLE cp.by_bar (k INTEGER)", "CREATE SEQUENCE cp.used");
      assertThat(copy(target, "--schema=cp").error()).contains("CP.BY_BAR, sequence CP.USED");
      run(owner, """
          DROP TABLE cp.by_bar; DROP SEQUENCE cp.used; CREATE SCHEMA cp;
          CREATE USER root PASSWORD 'a' ADMIN;
          CREATE USER ann PASSWORD 'b'; GRANT ALL ON SCHEMA cp TO ann""".split(";\\s*"));
      Path password = Files.writeString(Files.createTempFile("bennu", "password"), "b");
      Copy refused = copy(target, "--schema=cp", "--user=ann", "--password-file=" + password);
      Files.delete(password);
      assertThat(refused.error()).contains("OTHER.SPARE", "Nothing was copied", "42501");
      assertThat(rows(owner, "SELECT table_name FROM system.catalog")).isEmpty();
    }
  }
}
