package io.bennu.conformance.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer on each target in turn, in a JVM of its own. A target's corpus, log and failing
 * inputs stay in its folder under {@code target/fuzz}, and the next run goes on from there.
 */
@EnabledIfSystemProperty(named = "fuzz.seconds", matches = "\\d+")
class JazzerTest {
  private static final String SANITIZERS = "com.code_intelligence.jazzer.sanitizers.";

  static List<String> targets() {
    String chosen = System.getProperty("fuzz.targets", "");
    return chosen.isEmpty() ? FuzzTarget.NAMES : List.of(chosen.split(",", -1));
  }

  /** The packages whose coverage guides a target. To follow all would slow it several times. */
  private static String followed(String target) {
    String packages = switch (target) {
      case "pages", "log", "catalog", "columns" -> "engine api.io api.vector api.catalog";
      case "backup" -> "engine.backup api.io";
      case "wire" -> "rpc api";
      case "plans" -> "api.plan api.ddl exec functions";
      case "thin", "avatica" -> "avatica api.io jdbc";
      case "sql" -> "parser";
      case "sql-edits" -> "planner functions";
      default -> "api rpc.wire";
    };
    return Stream.of(packages.split(" ", -1))
        .map(name -> "io.bennu." + name + ".**")
        .collect(Collectors.joining(File.pathSeparator));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("targets")
  void findsNoFault(String target) throws Exception {
    Path folder = Path.of("target", "fuzz", target).toAbsolutePath();
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<byte[]> seeds = FuzzTarget.named(target).seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), seeds.get(i));
    }
    Path log = folder.resolve("log");
    Process jazzer = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-OmitStackTraceInFastThrow",
            "-ea",
            "-Dbennu.test.passwordIterations=1",
            "-Dfuzz.target=" + target,
            "-cp",
            System.getProperty("java.class.path"),
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + Fuzzer.class.getName(),
            "--instrumentation_includes=" + followed(target),
            "--custom_hook_includes=" + followed(target),
            // To run SQL and patterns that came from the input is a database's job.
            "--disabled_hooks="
                + String.join(
                    File.pathSeparator, SANITIZERS + "SqlInjection", SANITIZERS + "RegexInjection"),
            "--keep_going=" + Integer.getInteger("fuzz.findings", 1),
            "--reproducer_path=" + folder,
            "-artifact_prefix=" + folder + "/",
            "-max_total_time=" + System.getProperty("fuzz.seconds"),
            "-timeout=60",
            "-print_final_stats=1",
            corpus.toString())
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
    assertThat(jazzer.waitFor()).as("Jazzer's exit status; see " + log).isZero();
    assertThat(Files.readAllLines(log, ISO_8859_1))
        .filteredOn(line -> line.startsWith("== Java Exception"))
        .as("findings; see " + log)
        .isEmpty();
  }
}
