package io.bennu.parser;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.parser.Hints.Hint;
import java.util.List;
import org.junit.jupiter.api.Test;

class HintsTest {
  private static List<Hint> hints(String sql) {
    return new Tokens(new SqlText(sql, false)).hints().all();
  }

  @Test
  void readsEveryHintComment() {
    assertThat(
            hints(
                "SELECT /*+ no_index, Index(s.t \"i x\" j) */ /*+SERIAL*/ 1 FROM (SELECT /*+ SMALL */ 2)"))
        .containsExactly(
            new Hint("NO_INDEX", List.of()),
            new Hint("INDEX", List.of("S.T", "i x", "J")),
            new Hint("SERIAL", List.of()),
            new Hint("SMALL", List.of()));
  }

  @Test
  void takesNoCommentOrStringForAHint() {
    assertThat(hints("SELECT /* + SERIAL */ '/*+ SMALL */' -- /*+ NO_INDEX */")).isEmpty();
  }

  @Test
  void passesOverWhatItCannotRead() {
    assertThat(hints("SELECT /*+ 5 ) INDEX(t. */ /*+ 'open */ 1"))
        .containsExactly(new Hint("INDEX", List.of("T.")));
  }
}
