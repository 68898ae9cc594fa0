package io.bennu.bench.client;

import io.bennu.bench.results.Status;
import io.bennu.bench.tpch.TpchAnswer;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one contestant did at one operation, with what it read.
 *
 * @param value the nanoseconds for one call or for one row of a load, or else bytes
 * @param answers for each client, what it had read at fixed points of the sequence of calls; a
 *     faster contestant has a longer list, with the same start
 * @param rows the whole answer, for a query of TPC-H
 */
public record Measurement(
    Status status,
    double value,
    double p99,
    String note,
    List<List<Answer>> answers,
    @Nullable TpchAnswer rows)
    implements Serializable {
  public static Measurement of(double value) {
    return of(value, List.of());
  }

  public static Measurement of(double value, List<Answer> answers) {
    return new Measurement(Status.MEASURED, value, 0, "", List.of(answers), null);
  }

  public static Measurement missing(Status status, String why) {
    return new Measurement(status, 0, 0, why, List.of(), null);
  }

  public Measurement noting(String text) {
    return new Measurement(status, value, p99, text, answers, rows);
  }

  public boolean hasAnswers() {
    return rows != null || answers.stream().anyMatch(client -> !client.isEmpty());
  }

  /** How the answers differ, as far as the slower of the two got. */
  public Optional<String> differenceFrom(Measurement other) {
    if (rows != null && other.rows != null && !rows.agreesWith(other.rows)) {
      return Optional.of("their rows differ");
    }
    for (int client = 0; client < Math.min(answers.size(), other.answers.size()); client++) {
      List<Answer> left = answers.get(client);
      List<Answer> right = other.answers.get(client);
      for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
        if (!left.get(i).agreesWith(right.get(i))) {
          return Optional.of(left.get(i) + " against " + right.get(i));
        }
      }
    }
    return Optional.empty();
  }

  public Measurement agreeingWith(Measurement other, String problem) throws WrongAnswer {
    WrongAnswer.unless(differenceFrom(other).isEmpty(), problem);
    return this;
  }
}
