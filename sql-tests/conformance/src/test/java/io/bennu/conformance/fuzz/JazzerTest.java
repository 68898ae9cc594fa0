package io.bennu.conformance.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
            "--instrumentation_includes=io.bennu.**",
            "--instrumentation_excludes=io.bennu.conformance.**",
            "--custom_hook_includes=io.bennu.**",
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
