package io.bennu.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class StartRaceTest {
  @Test
  void timesAContestantThatAnswers() {
    StringWriter out = new StringWriter();

    int status =
        new CommandLine(new StartRace()).setOut(new PrintWriter(out)).execute("--contestants=h2");

    assertThat(status).isZero();
    assertThat(out.toString()).containsPattern("\\| h2 \\| [\\d.]+ m?s \\|");
  }
}
