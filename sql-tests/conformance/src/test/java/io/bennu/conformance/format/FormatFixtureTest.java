package io.bennu.conformance.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.admin.CheckReport;
import io.bennu.api.admin.CheckRequest;
import io.bennu.conformance.Sql;
import io.bennu.engine.StoredFeatures;
import io.bennu.engine.disk.DataFolder;
import io.bennu.jdbc.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * This build opens the database and the backup of every format so far, and answers as the build
 * that wrote them did. With {@code -Dbennu.makeFixture} it first makes those of its own format.
 */
class FormatFixtureTest {
  private static final Fixture CURRENT = Fixture.ofFormat(DataFolder.FORMAT_NUMBER);
  private static final String WAY_OUT = "If the format has changed, see docs/disk-format.md";

  @TempDir
  Path scratch;

  @BeforeAll
  static void makeIfAsked(@TempDir Path folder) throws Exception {
    if (System.getProperty("bennu.makeFixture") != null) {
      FixtureMaker.make(CURRENT, folder);
    }
  }

  static Stream<Arguments> formats() {
    return IntStream.rangeClosed(1, DataFolder.FORMAT_NUMBER)
        .boxed()
        .flatMap(format -> Stream.of(Arguments.of(format, false), Arguments.of(format, true)));
  }

  @ParameterizedTest(name = "format {0}, from its backup: {1}")
  @MethodSource("formats")
  void itOpensWholeAndAnswersTheSame(int format, boolean fromBackup) throws Exception {
    Fixture fixture = Fixture.ofFormat(format);
    String url = fixture.unpack(scratch, fromBackup);
    try (Transcript holder = new Transcript(url)) {
      requireClean(holder.connection());
      requireSame(url, fixture.lines("reads"));
      compactEveryTable(holder.connection());
      requireSame(url, fixture.lines("reads"));
      requireSame(url, fixture.lines("writes"));
      requireClean(holder.connection());
    }
  }

  private static void requireClean(Connection connection) {
    CheckReport report = (CheckReport) Stores.of(connection).administer(new CheckRequest());
    assertThat(report.problems()).as(WAY_OUT).isEmpty();
    assertThat(report.indexes()).isPositive();
  }

  private static void requireSame(String url, List<String> transcript) throws Exception {
    List<String> now = Transcript.of(url, transcript);
    for (int line = 0; line < Math.min(now.size(), transcript.size()); line++) {
      assertThat(now.get(line))
          .as("line %d, after %s. %s", line + 1, now.get(Math.max(0, line - 1)), WAY_OUT)
          .isEqualTo(transcript.get(line));
    }
    assertThat(now).hasSameSizeAs(transcript);
  }

  /** Compaction decodes what no query needs to. */
  private static void compactEveryTable(Connection connection) throws SQLException {
    List<String> tables = Sql.rows(
        connection.getMetaData().getTables(null, null, null, new String[] {"TABLE"}),
        "TABLE_SCHEM",
        "TABLE_NAME");
    assertThat(tables).isNotEmpty();
    for (String table : tables) {
      Sql.run(
          connection,
          "COMPACT TABLE " + table.replaceFirst("^(NULL)? \\| ", "").replace(" | ", "."));
    }
  }

  @Test
  void theCurrentOneHasAllThatThisBuildCanStore() throws IOException {
    assertThat(StoredFeatures.missingFrom(CURRENT.lines("features")))
        .as(WAY_OUT)
        .isEmpty();
  }

  @Tag("long")
  @Test
  void theScriptsStillMakeTheCurrentOne() throws Exception {
    Fixture fresh = new Fixture(scratch.resolve("fresh"));
    FixtureMaker.make(fresh, scratch);
    for (String name : List.of("features", "reads", "writes")) {
      assertThat(fresh.lines(name)).isEqualTo(CURRENT.lines(name));
    }
  }
}
