package io.bennu.bundle;

import static io.bennu.bundle.Processes.CHECKOUT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds the example outside the checkout, from artifacts installed in a repository of its own. */
@Timeout(value = 300, threadMode = ThreadMode.SEPARATE_THREAD)
class ExampleIT {
  /** The build's repository lends its libraries, but not an earlier snapshot of Bennu. */
  private static final String SETTINGS = """
      <settings><profiles><profile>
        <activation><activeByDefault>true</activeByDefault></activation>
        <repositories><repository>%1$s</repository></repositories>
        <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
      </profile></profiles></settings>""".formatted("""
      <id>build</id><url>%s</url>
      <releases><checksumPolicy>ignore</checksumPolicy></releases>
      <snapshots><enabled>false</enabled></snapshots>""");

  @TempDir
  Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"bennu-jdbc", "bennu-driver"})
  void printsWhatItsReadmeShows(String artifact) throws Exception {
    FileUtils.copyDirectory(
        CHECKOUT.resolve("examples/hikari").toFile(),
        dir.toFile(),
        file -> !file.getName().equals("target"));
    String lender = Path.of(System.getProperty("build.repository")).toUri().toString();
    Path settings = Files.writeString(dir.resolve("settings.xml"), SETTINGS.replace("%s", lender));
    ProcessBuilder maven = new ProcessBuilder(
        System.getProperty("maven.home") + "/bin/mvn",
        "--batch-mode",
        "--quiet",
        "--settings=" + settings,
        "-Dmaven.repo.local=" + System.getProperty("example.repository"),
        "-Dbennu.artifact=" + artifact,
        "-Durl=jdbc:bennu:file:data",
        "compile",
        "exec:exec");
    maven.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");

    String output;
    try (Processes processes = new Processes(dir)) {
      output = Processes.output(processes.start(maven.directory(dir.toFile())), 0);
    }

    // Maven resets the terminal's colour, and the JVM announces its variables.
    String printed = output.replaceAll("\033\\[0?m|Picked up .*\n", "");
    assertThat(Files.readString(CHECKOUT.resolve("examples/README.md")))
        .contains("exec:exec\n" + printed + "```");
  }
}
