package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DemoCommandTest {
  @Test
  void eachScreenShowsWhatItClaims() {
    String[] screens = Run.bennu("demo").output().split("\n\n(?=\\d\\. )", -1);

    assertThat(screens)
        .hasSize(4)
        .allSatisfy(screen -> assertThat(screen.lines()).hasSizeLessThan(25));
    assertThat(screens[1]).contains("(4 rows)");
    assertThat(plan(screens[1])).contains("'Oslo'", "2025-02-01 06:00");
    assertThat(screens[2]).contains("50000", "(4 rows)");
    assertThat(plan(screens[2])).contains("AIR").doesNotContain("DEVICE");
    assertThat(screens[3]).containsPattern("(?s) 0\\.0 \\| +0\\.0\n.*CurrentSCN.* -[45]\\.\\d \\|");
  }

  private static String plan(String screen) {
    return screen.substring(screen.indexOf("EXPLAIN"));
  }
}
