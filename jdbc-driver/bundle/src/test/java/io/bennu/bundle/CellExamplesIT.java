package io.bennu.bundle;

import static io.bennu.bundle.Processes.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples that need only the jar, as their README does. */
@Timeout(120)
class CellExamplesIT {
  @ParameterizedTest
  @ValueSource(strings = {"Webtable", "LogStore"})
  void printsWhatItsReadmeShows(String name, @TempDir Path dir) throws Exception {
    String source = "examples/cells/example/" + name + ".java";
    try (Processes processes = new Processes(dir)) {
      Process java = processes.start(
          Processes.JAVA,
          "-XX:TieredStopAtLevel=1",
          "-cp",
          Processes.JAR,
          CHECKOUT.resolve(source).toString());
      assertThat(Files.readString(CHECKOUT.resolve("examples/README.md")))
          .contains(source + "\n" + Processes.output(java, 0) + "```");
    }
  }
}
