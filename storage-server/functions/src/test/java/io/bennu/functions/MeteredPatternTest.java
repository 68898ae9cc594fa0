package io.bennu.functions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MeteredPatternTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int ROUNDS = Integer.getInteger("rounds", 20_000);

  private static final List<String> PIECES = List.of(
      "a",
      "a",
      "b",
      "1",
      ".",
      "(",
      "(",
      "(",
      ")",
      ")",
      ")",
      ")",
      "(?:",
      "(?=",
      "(?!",
      "(?<=",
      "(?>",
      "(?<x>",
      "\\k<x>",
      "(?i)",
      "(?x)",
      "(?-x)",
      "(?x:",
      "|",
      "|",
      "?",
      "*",
      "+",
      "{2}",
      "{0,2}",
      "[",
      "]",
      "[^",
      "[a(|]",
      "[]|]",
      "&&",
      "-",
      "^",
      "$",
      "\\b",
      "\\z",
      "\\1",
      "\\Q",
      "\\E",
      "\\(",
      "\\|",
      "\\\\",
      "\\d",
      "\\p{L}",
      "\\x61",
      "\\0141",
      "\\uD83D\\uDE00",
      "😀",
      " ",
      "\\ ",
      "#",
      "\n");

  private static final List<String> TEXTS =
      List.of("", "a", "aab", "Ab1 a", "a(|]b", "a a#\n1", "aa11", "😀b\\");

  @Test
  void aRespeltPatternMatchesWhatItsSourceDoes() {
    Random random = new Random(SEED);
    int valid = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String source = random
          .ints(1 + random.nextInt(7), 0, PIECES.size())
          .mapToObj(PIECES::get)
          .collect(Collectors.joining());
      List<String> expected = matches(source);
      valid += expected.isEmpty() ? 0 : 1;
      assertThat(matches(new MeteredPattern(source).respelt()))
          .as("seed %d: %s", SEED, source)
          .isEqualTo(expected);
    }
    assertThat(valid).isGreaterThan(ROUNDS / 10);
  }

  /** Empty if it is no pattern. */
  private static List<String> matches(String source) {
    try {
      Pattern pattern = Pattern.compile(source);
      return TEXTS.stream()
          .map(text ->
              pattern.matcher(text).results().map(MeteredPatternTest::groups).toList())
          .map(Object::toString)
          .toList();
    } catch (PatternSyntaxException e) {
      return List.of();
    }
  }

  private static List<String> groups(MatchResult match) {
    return IntStream.rangeClosed(0, match.groupCount())
        .mapToObj(group -> match.start(group) + ":" + match.group(group))
        .toList();
  }

  @Test
  void theUsualPatternsStayAsTheyAre() {
    for (String usual : List.of("^(\\d+)-([a-z]{2,})$", "(?i)(cat|dog)s?", "[^,]*,.*")) {
      assertThat(new MeteredPattern(usual).respelt()).isEqualTo(usual);
    }
  }
}
