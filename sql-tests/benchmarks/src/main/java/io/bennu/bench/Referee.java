package io.bennu.bench;

import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares the answers of every two contestants, as far as the slower of them got. */
final class Referee {
  private Referee() {}

  /**
   * The figures of one operation. A contestant fails if more of the others differ from it than
   * agree, so that one wrong answer among several costs only its own figure.
   */
  static List<Figure> judge(Operation operation, Map<String, Measurement> byContestant) {
    List<Figure> figures = new ArrayList<>();
    byContestant.forEach((name, own) -> {
      List<String> differences = new ArrayList<>();
      int agreeing = 0;
      for (Map.Entry<String, Measurement> other : byContestant.entrySet()) {
        if (other.getValue().hasAnswers() && !other.getKey().equals(name)) {
          Optional<String> difference = own.differenceFrom(other.getValue());
          difference.ifPresent(
              text -> differences.add("its answer differs from " + other.getKey() + "'s: " + text));
          agreeing += difference.isEmpty() ? 1 : 0;
        }
      }
      figures.add(
          differences.size() > agreeing
              ? Figure.missing(operation.title(), name, Status.FAILED, differences.get(0))
              : figure(operation, name, own));
    });
    return figures;
  }

  private static Figure figure(Operation operation, String contestant, Measurement taken) {
    return new Figure(
        operation.title(),
        contestant,
        taken.status(),
        taken.value(),
        operation.unit(),
        taken.p99(),
        taken.note(),
        "",
        0);
  }
}
