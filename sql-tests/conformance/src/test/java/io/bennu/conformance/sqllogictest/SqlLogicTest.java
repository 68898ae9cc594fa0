package io.bennu.conformance.sqllogictest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.sql.SQLException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite's sqllogictest, from the jar that the profile {@code sqllogictest} adds. */
@EnabledIfSystemProperty(named = "bennu.sqllogictest", matches = "true")
class SqlLogicTest {
  private static final int SAMPLE_FILES = 20;
  private static final int STRIDE = Integer.getInteger("bennu.sqllogictest.stride", 1);

  @Test
  void selectFilesPassInFull() throws Exception {
    List<String> files = files("test/select");
    assertThat(files).hasSize(5);
    LogicRun run = run(files);
    assertThat(run.failedStatements()).isEmpty();
    assertThat(run.passed()).as(run.toString()).isPositive().isEqualTo(run.queries());
  }

  /** The sample is 20 files at even steps through the folder's sorted paths. */
  @ParameterizedTest
  @ValueSource(strings = {"test/random/", "test/index/"})
  void sampleFailsAtMostOneQueryInAThousand(String folder) throws Exception {
    List<String> files = files(folder);
    LogicRun run = run(IntStream.range(0, SAMPLE_FILES)
        .mapToObj(i -> files.get(i * files.size() / SAMPLE_FILES))
        .toList());
    assertThat(run.failedStatements()).isEmpty();
    assertThat(run.queries()).isPositive();
    assertThat(run.failedQueries().size())
        .as(run.toString())
        .isLessThanOrEqualTo(run.queries() / 1000);
  }

  private static LogicRun run(List<String> files) throws IOException, SQLException {
    LogicRun run = new LogicRun(STRIDE);
    for (String file : files) {
      try (InputStream text = SqlLogicTest.class.getResourceAsStream("/" + file)) {
        run.run(
            file,
            LogicRecord.parse(new String(text.readAllBytes(), UTF_8).lines().toList()));
      }
      System.out.println("After " + file + ", " + run);
    }
    run.failedQueries().forEach(System.out::println);
    return run;
  }

  private static List<String> files(String prefix) throws IOException {
    JarFile jar = ((JarURLConnection)
            SqlLogicTest.class.getResource("/test/select1.test").openConnection())
        .getJarFile();
    return jar.stream()
        .filter(entry -> entry.getName().startsWith(prefix) && entry.getSize() > 0)
        .map(JarEntry::getName)
        .sorted()
        .toList();
  }
}
