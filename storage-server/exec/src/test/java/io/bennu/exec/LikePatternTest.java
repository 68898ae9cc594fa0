package io.bennu.exec;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Condition;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** LIKE over a vector of long texts selects what a regular expression does. */
class LikePatternTest {
  private static final List<String> LETTERS = List.of("a", "a", "a", "b", "é");

  @Test
  void findsNeedlesOfAnyLengthAtAnyPlace() {
    Seeds.forEach(150, random -> {
      List<String> texts =
          Stream.generate(() -> text(random, random.nextInt(60))).limit(100).toList();
      VectorBuilder column = VectorBuilder.of(DataType.VARCHAR, 1);
      texts.forEach(text -> column.appendValue(DataType.VARCHAR, text));
      String pattern = Stream.generate(() -> text(random, random.nextInt(1 + random.nextInt(12))))
          .limit(1 + random.nextInt(3))
          .collect(Collectors.joining(
              random.nextInt(4) == 0 ? "_" : "%",
              random.nextInt(4) == 0 ? "" : "%",
              random.nextInt(4) == 0 ? "" : "%"));
      Predicate<String> expected =
          Pattern.compile(pattern.replace("_", ".").replaceAll("%+", ".*")).asMatchPredicate();
      Batch selected = Condition.compile(Build.like(new Expr.Field(0, DataType.VARCHAR), pattern))
          .bind(new Bindings(null))
          .filter(new Batch(new Vector[] {column.vector()}, texts.size()), new int[texts.size()]);
      assertThat(IntStream.range(0, selected.rowCount())
              .mapToObj(row -> texts.get(selected.position(row))))
          .as(pattern)
          .isEqualTo(texts.stream().filter(expected).toList());
    });
  }

  private static String text(Random random, int length) {
    return random
        .ints(length, 0, LETTERS.size())
        .mapToObj(LETTERS::get)
        .collect(Collectors.joining());
  }
}
