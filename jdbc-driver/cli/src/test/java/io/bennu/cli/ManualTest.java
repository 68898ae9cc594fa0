package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Replays the terminal sessions in the manual. A {@code cat} there creates the file that it shows.
 */
class ManualTest {
  private static final Pattern STEP = Pattern.compile("(?ms)^\\$ ([^\n]*)\n(.*?)(?=^\\$ |^```)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(\\S+)");

  @TempDir
  Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"command-line.md", "load-and-export.md", "backup.md", "copy.md"})
  void examplesPrintWhatTheManualShows(String page) throws IOException {
    String manual = Files.readString(Path.of("../../docs", page));
    var steps =
        STEP.matcher(manual).results().map(m -> List.of(m.group(1), m.group(2))).toList();
    assertThat(steps).isNotEmpty();

    for (List<String> step : steps) {
      String command = step.get(0);
      if (command.startsWith("cat ")) {
        Files.writeString(dir.resolve(command.substring("cat ".length())), step.get(1));
      } else {
        assertThat(command).startsWith("./bennu ");
        Run run = Run.bennu(arguments(command));
        assertThat(steady((run.out() + run.err()).replace(dir + "/", "")))
            .as(command)
            .isEqualTo(steady(step.get(1)));
      }
    }
  }

  /**
   * Without the time and the sizes that a backup prints, and the checksums of versions, which
   * differ from run to run.
   */
  private static String steady(String output) {
    return output.replaceAll(
        "state of .* UTC|(copied|of|backup's|and) \\d+ bytes|versions?, checksum \\w+", "...");
  }

  private String[] arguments(String command) {
    return WORD.matcher(command)
        .results()
        .skip(1)
        .map(word -> word.group(1) == null ? inFolder(word.group(2)) : word.group(1))
        .toArray(String[]::new);
  }

  private String inFolder(String word) {
    return word.matches("\\w+\\.\\w+")
        ? dir + "/" + word
        : word.replace(":file:", ":file:" + dir + "/");
  }
}
