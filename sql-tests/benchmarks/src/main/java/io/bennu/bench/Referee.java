package io.bennu.bench;

import io.bennu.bench.client.Answer;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares the answers of every two contestants, as far as the slower of them got. */
final class Referee {
  private Referee() {}

  /** One line for each error and each difference. */
  static List<String> failures(Map<Contestant, Outcome> outcomes) {
    List<String> failures = new ArrayList<>();
    outcomes.forEach((contestant, outcome) ->
        outcome.failures().forEach(text -> failures.add(contestant.name() + ": " + text)));
    for (Operation operation : Operation.values()) {
      Map<String, Measurement> earlier = new LinkedHashMap<>();
      outcomes.forEach((contestant, outcome) -> {
        Measurement measurement = outcome.measurements().get(operation);
        if (measurement == null) {
          return;
        }
        earlier.forEach((name, other) -> difference(other, measurement)
            .map(text -> "%s and %s: %s: different answers: %s"
                .formatted(name, contestant.name(), operation.title(), text))
            .ifPresent(failures::add));
        earlier.put(contestant.name(), measurement);
      });
    }
    return failures;
  }

  private static Optional<String> difference(Measurement one, Measurement other) {
    if (one.rows() != null && other.rows() != null && !one.rows().agreesWith(other.rows())) {
      return Optional.of("their rows differ");
    }
    int clients = Math.min(one.answers().size(), other.answers().size());
    for (int client = 0; client < clients; client++) {
      List<Answer> left = one.answers().get(client);
      List<Answer> right = other.answers().get(client);
      for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
        if (!left.get(i).agreesWith(right.get(i))) {
          return Optional.of(left.get(i) + " against " + right.get(i));
        }
      }
    }
    return Optional.empty();
  }
}
